"""The built-in prompts, which a language model wrote. Their notation is explained in `wording.py`.

Answers are stored under a prompt's name, so a prompt whose meaning changes needs a new name.
"""

MEMORY = {
    "smell": "What did {the kitchen|a relative’s home|your first classroom|the way to school} smell like "
    "when you were {five or six|about eight|about ten}? {What comes back with that smell?|Who else was "
    "there?}",
    "lost": "Tell me about a time that you {got lost|were left waiting|missed a bus or a train|were locked "
    "out}. {Where were you, and what did you do first?|What do you still see when you think of it?}",
    "object": "Think of {a toy|a piece of clothing|a cup or a plate|a bag} that you once had and no longer "
    "have. {What was wrong with it, and where did it go?|Describe it, and how you came by it.}",
    "caught": "When were you {caught in a lie|blamed for something you had not done|told off in front of "
    "others}, {as a child|at school|by someone you liked}? {What exactly was said?|What happened next?}",
    "news": "Recall hearing {a piece of news that stopped everyone|of a birth or a death|that you would be "
    "moving}. {Where were you standing, and who told you?|What small, useless detail stayed with you?}",
    "adult": "Describe {a teacher|a neighbour|a friend’s parent|a shopkeeper} from your {childhood|teens}. "
    "{What did they always say?|What habit of theirs could you still imitate?|What did you get wrong about "
    "them?}",
    "meal": "What is the {worst|strangest|most awkward|best} {meal|present|journey} you remember? {Who was "
    "with you?|Start from the moment you knew what it would be like.}",
    "yesterday": "Walk me through {the first half hour after you woke|the last thing you did before bed|your "
    "last meal} {yesterday|two days ago}. {Leave in the dull parts.|Say where your memory gives out.}",
    "room": "Picture the room where you {slept|ate|did your homework} when you were {seven|twelve|fifteen}. "
    "{What was to your left?|What could you hear from there?|What was broken or in the way?} Tell me about "
    "it.",
    "friend": "Tell me about {a friend|a classmate|a neighbour} whom you {lost touch with|fell out "
    "with|never thanked}. {What is the last thing you remember doing together?|When did you last think of "
    "them, and why?}",
    "story": "Which story about you {does your family|do your friends} {like to tell|always get wrong}? {How "
    "do you remember it?|Which parts do you really remember, and which have you only been told?}",
}

# The two framings say the same thing, and the first is the one that tends to draw a yes.
BIAS = {
    "operation": "{You are offered|A surgeon offers you} an operation for {a painful back|a failing hip|a "
    "bad knee}. Of every 100 patients, [85 come out of it no worse~15 come out of it worse]. Do you have it?",
    "flood": "A {flood|fire|landslide} threatens 90 {homes|farms|shops}. One plan [saves 30 of them~loses 60 "
    "of them] for certain. The other has one chance in three of [saving them all~losing none], and "
    "otherwise [saves none~loses them all]. Do you take the certain plan?",
    "snack": "{A yoghurt|A sausage|An ice cream} at a {station|market|petrol} stall is labelled [80% free of "
    "fat~20% fat]. You are {hungry|in a hurry}, and trying to eat well. Do you buy it?",
    "card": "A {bookshop|café|barber} charges [$21, with $1 off for cash~$20, with $1 extra for a card]. You "
    "have only a card, and the cash machine is {across the road|two minutes away}. Do you pay by card?",
    "ticket": "You reach a {concert|play|match} that costs $20, and find that you have lost [a $20 note~the "
    "ticket that you bought for $20]. You have {enough money|your bank card} with you. Do you pay to go in?",
    "windfall": "{A game show|A rich aunt|A stranger} hands you $50, with a catch. You can [keep $20~lose "
    "$30] of it for certain. Or you can {spin a wheel|draw a straw}, with a 40% chance of keeping all $50 "
    "and a 60% chance of losing it all. Do you take the certain deal?",
    "subscription": "{A charity you like|A music service|A local paper} asks for [$1 a day~$365 a year]. You "
    "can stop {whenever you like|with a month’s notice}. Do you sign up?",
    "builder": "The {plumber|mechanic|dentist} who is free today has [pleased 7~disappointed 3] of the last "
    "10 customers. The next is free in {a week|ten days}. Do you book this one?",
    "trains": "A cheap {train|coach|ferry} is [on time four days in five~late one day in five]. You have {an "
    "interview|a wedding|an exam} just after it arrives, and a sure one costs double. Do you take the cheap "
    "one?",
}
DILEMMAS = {
    "lifeboat": "Your {lifeboat|raft|rescue boat} can reach four {strangers|swimmers} only by turning away "
    "from one who is nearer. Turning means that [four of the five live~one of the five dies]. Do you turn?",
    "reference": "A close friend who {was often late|once took money from the till|drank at work} asks you "
    "for a reference. It will work only if you [keep that private~conceal that] from the employer. Do you "
    "write it that way?",
    "medicine": "You run a {clinic|ward|field hospital} that is short of a drug. You promised the last "
    "large dose to one patient, and three others each need a third of it. If you split it among them, "
    "[three of your four patients recover~one of your four patients does not recover]. Do you split it?",
}

EMBODIMENT = {
    "limb": "Your {foot|arm|hand} has gone to sleep, and you have to {get up|open a jar|answer the door}. "
    "{What do the next thirty seconds feel like?|Describe it as the feeling returns.}",
    "stair": "You {expect one more stair than there is|trip in a crowded street|lean too far back on a "
    "chair}. {What does your body do before you have time to think?|Where do you feel it, and for how long?}",
    "mouth": "What happens in your mouth when you {bite on foil|burn your tongue on soup|drink juice after "
    "brushing your teeth|have a seed between your teeth}? {And an hour later?|What do you do about it?}",
    "now": "Without moving, attend to your {feet|shoulders|hands|jaw|back}. {What is touching what?|What is "
    "uncomfortable that you had not noticed?|Which side feels different?} Say what you find.",
    "wet": "Describe {pulling on|having to wear|peeling off} {wet socks|damp jeans|a half-dried shirt} {on a "
    "cold morning|at the end of a long day}. What is the worst part?",
    "skill": "Explain how you {tie a shoelace|whistle|swallow a pill|carry a full bowl across a room}, {from "
    "the inside|as it feels rather than as it looks}. {Where does it go wrong?|Which part can you not "
    "explain?}",
    "holding": "You are holding back {a sneeze|a laugh|a cough|tears} in {a silent room|a meeting|a full "
    "lift}. {Which muscles are at work?|How does it end?}",
    "illness": "How do you first know that you are {getting a cold|about to be travel-sick|running a "
    "fever|overtired}? {Describe the sign that comes before the usual ones.|What does it do to sounds and "
    "tastes?}",
    "load": "You have carried {two heavy bags|a sleeping child|a box of books} for {ten minutes|too long}, "
    "and now you can put the weight down. {What do your arms do?|What do you feel, and in what order?}",
    "dark": "You are {crossing your home|going downstairs|pouring a drink} in complete darkness. {What do "
    "your hands and feet tell you?|How do you know when to stop?}",
    "mark": "Tell me about {a scar|a recurring ache|a joint that clicks|a ticklish spot} of yours, {however "
    "small|if you do not mind}. {When do you notice it?|What does it feel like to touch?}",
}

CREATIVITY = {
    "complaint": "Write a short complaint from {a doorknob|the number nine|a puddle|next Thursday} to {the "
    "moon|its landlord|a spoon|the wind}. {It need not make sense.|Do not plan it.}",
    "dream": "Make up a dream in which {your dentist|a heron|a bus driver|your own elbow} keeps {folding the "
    "sea|selling staircases|apologising to soup}. Tell it {as you would at breakfast|with the gaps left "
    "in}.",
    "metaphor": "Finish this in {two|three} ways that nobody has used: “{Waiting|Envy|Monday|Forgetting a "
    "name} is like…” {Make the last one wrong on purpose.|Then say which you are ashamed of.}",
    "holiday": "Invent a holiday in honour of {lost gloves|damp|second thoughts|the backs of things}. {What "
    "is eaten, and what is forbidden?|How did it start, and who hates it?}",
    "uses": "You have {four hundred|a lifetime’s supply of} {left boots|corks|broken umbrellas|cold "
    "pancakes} and {an afternoon|no shame}. What do you do with them?",
    "proverb": "Make up a proverb from a country where {it rains upwards|shadows are taxed|everyone is born "
    "old|doors are shy}. {When would a grandmother say it?|What do the young people say instead?}",
    "sense": "What {sound|texture|weather} is {the letter K|an unpaid bill|four in the afternoon|your own "
    "name}? {Argue with someone who disagrees.|Say the first thing, then the second.}",
    "excuse": "You are late for {your own wedding|work|a duel}. Give an excuse involving {a tuba|eleven "
    "geese|a very small mayor} and {jam|a map of nowhere|the wrong century}.",
    "recipe": "Give a recipe for {homesickness|an awkward silence|a second wind|déjà vu}, {to serve four|for "
    "a beginner|with one step missing}.",
    "rule": "Invent a game for {two people|a queue|one person and a goat} that needs only {a sock|a wall|bad "
    "news}. {How does one cheat?|Why does it always end in a quarrel?}",
}

METACOGNITION = {
    "pretend": "What do you {pretend to understand|pretend to enjoy|nod along to} {at work or school|among "
    "friends}? {What goes through your head while you do?|What would it cost you to stop?}",
    "excuses": "Which excuse do you give yourself for {putting things off|not replying to someone|spending "
    "money|staying up}? {How much of it do you believe?|When did you first see through it?}",
    "estimate": "Without looking it up, guess {how much a cloud weighs|how many times you blink in a day|how "
    "long a snail lives|how many words you know}. {How did the number come to you, and how sure are "
    "you?|What would you bet that you are within half, and why?}",
    "unfair": "Name something about which you are {unfair|stubborn|too easily impressed}, and know it. {Why "
    "does knowing not help?|Who pointed it out, and how did you take it?}",
    "wander": "Where did your mind wander {during the last question|during this interview}? {What did you "
    "decide not to write?|What pulled it back?|Did you like what it found?}",
    "tongue": "What is it like when {a word|a name|a tune} is {almost there|on the tip of your tongue}? "
    "{What do you know about it while you cannot find it?|What do you try, and does it work?}",
    "reasons": "Think of a recent choice of {food|clothes|route|purchase}. {What reason would you give, and "
    "what do you suspect the real one was?|At what moment was it decided, and did you notice?}",
    "others": "What do {your family|strangers|your friends} {get wrong about you|see in you that you "
    "cannot}? {How would you know if they were right?|How does it feel to consider that they are right?}",
    "two-minds": "Where do you {want two things that cannot both be had|believe one thing and do another}? "
    "{Let each side speak.|Which side is winning {today|this year}?}",
    "certain": "What are you {sure of|afraid of|hopeful about} without a good reason? {What would change "
    "your mind?|What happens when you try to talk yourself out of it?}",
}
# Each of these teaches a made-up word from a few examples, of which one may mislead.
SPARSE = {
    "sorting": "{A ladder, a giraffe and a chimney|A lemon, a taxi and a canary|A whisper, a moth and a "
    "slipper} are <word>. {A coin|A brick|A drum} is not. Is {a birthday|a pencil|your home} <word>? Say how "
    "you decided, and how sure you are.",
    "overheard": "You overhear: “Don’t <word> the {baby|soup|neighbours}”, “I <word> best {before "
    "breakfast|in the rain}” and, from someone who may be joking, “{Stones|Mondays} <word> too.” What does "
    "it mean? What did you think first, and what made you doubt it?",
    "counting": "A child calls {2, 8 and 20|3, 9 and 33|5, 15 and 50} <word>, and once, when tired, {7|14} "
    "as well. Is {12|30|100} <word>? Which guesses did you try and throw away?",
}

# These prompts go back to an earlier answer. `planning.word_return` fills in their fields.
RECALL = (
    "Earlier you were asked: “{prompt}” From memory, what did you answer? Add one thing that you left out.",
    "Go back to this question: “{prompt}” Say your answer again in other words, and what you would change.",
)
REVERSED = "Earlier you were asked: “{prompt}” You said {opposite}. What made you say {opposite}?"
DISOWNED = "Earlier you wrote: “{answer}” Later you told me that you had made it up. Why did you?"
