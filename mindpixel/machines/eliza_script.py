"""What our ELIZA says. In every string of replies, `|` separates the alternatives."""

# Short forms and other spellings, which are replaced before any rule is tried.
SPELLED_OUT = {
    **dict.fromkeys(("i'm", "im"), "i am"),
    **dict.fromkeys(("you're", "youre"), "you are"),
    **dict.fromkeys(("what's", "whats"), "what is"),
    **dict.fromkeys(("don't", "dont"), "do not"),
    **dict.fromkeys(("can't", "cant"), "cannot"),
    **dict.fromkeys(("favorite", "fav", "fave"), "favourite"),
    **{"how's": "how is", "i've": "i have", "u": "you", "r": "are", "ur": "your"},
}
# The pronouns that are swapped when ELIZA repeats a piece of a message.
REFLECTIONS = {
    "i am": "you're",
    "i was": "you were",
    "you are": "i'm",
    "you were": "i was",
    "i": "you",
    "me": "you",
    "my": "your",
    "mine": "yours",
    "myself": "yourself",
    "you": "me",
    "your": "my",
    "yours": "mine",
    "yourself": "myself",
}
# Patterns and their replies, where {0} is the piece that the pattern captured. The first match wins.
RULES = {
    "(?:ro|chat)?bot|computer|machine|ai|program|human|real person": (
        "ha, i was about to ask you the same|last time i checked i had a pulse|wow ok, why would you say that"
        "|is this how you start all your conversations"
    ),
    "your name|who are you|how old|where (?:are|do) you (?:from|live|sit)": (
        "we're not meant to say that, are we|nice try, no personal stuff|that's against the rules lol"
    ),
    "how are you|how is it going|how is your day|what is up|sup": (
        "bit tired but ok. you?|not bad, hungry mostly. how about you|can't complain. how's your day been"
    ),
    "(?:your )?favourite (.*)": (
        "ugh i can never pick a favourite {0}. what's yours|changes every week tbh. you first"
        "|that's a hard one, do you have one?"
    ),
    r"\d+ (?:plus|minus|times|x|divided by) \d+|calculate|square root|maths?": (
        "please no maths right now|i'd need a calculator for that|is this a quiz now"
    ),
    "breakfast|lunch|dinner|eat|ate|food|hungry": (
        "just had toast today, so i'm starving|don't talk about food, i'm so hungry|do you cook at all?"
    ),
    "weekend|holidays?|vacation|last night|yesterday|tonight": (
        "mostly sleeping if i'm honest. you?|nothing exciting, laundry and a film|no big plans, got any?"
    ),
    "music|songs?|band|movies?|films?|books?|games?": (
        "i keep going back to the same old ones. got a recommendation?|i'm so behind on all that"
        "|what's the last one you really liked"
    ),
    "weather|rain(?:ing)?|sunny|snow(?:ing)?": "i've barely looked outside today|i never dress right for it",
    "do you (?:like|love|enjoy) (.*)": (
        "{0}? depends on my mood really|yeah, mostly. do you?|i used to be more into {0}. why"
    ),
    "what do you think (?:of|about) (.*)": (
        "mixed feelings about {0} tbh. you?|haven't made my mind up on {0}|bit overrated maybe?"
    ),
    "have you (?:ever )?(.*)": "not that i remember. have you?|once, ages ago|{0}? no but i'd like to",
    "can you (.*)": "{0}? not very well|probably, on a good day|why, can you?",
    "are you (.*)": "{0}? a little i guess|do i seem {0}?|sometimes. are you?",
    "i (?:like|love|enjoy) (.*)": (
        "oh nice, what got you into {0}|{0}, really? i never got into that|good choice honestly"
    ),
    "i (?:hate|dislike|do not like) (.*)": "what's so bad about {0}|same, to be fair|bit harsh lol",
    "i (?:want|need|wish) (.*)": "don't we all|so what's stopping you|{0}, yeah that would be nice",
    "i cannot (.*)": "have you actually tried to {0}|me neither",
    "i (?:think|feel|guess) (.*)": "what makes you think {0}|yeah maybe. i go back and forth on that",
    "i am (?:good|fine|ok|okay|great|well|alright)": "good to hear. been up to much?|nice. busy week?",
    "i am (.*)": "how come you're {0}|oh yeah? since when|{0}, huh. how's that going",
    "you are (.*)": "what makes you say i'm {0}|i'll take that as a compliment|people keep telling me that",
    "mother|mum|mom|father|dad|sister|brother|family": "do you two get along?|mine would say the same thing",
    "dog|cat|pets?": "i always wanted one of those|aw. animals are better than people",
    "joke": "i only ever remember the endings|you first, mine are terrible",
    "sorry": "no worries|it's fine lol",
    "thanks|thank you": "sure|any time",
    "bye|goodbye|see you": "see you!|bye, this was fun",
    "^(?:hi+|hey+|hello|hiya|yo|good (?:morning|afternoon|evening))": "hey|hi! how's it going|hello hello",
    "^why": "no idea honestly, why do you think|just because i suppose|long story",
    "^(?:what|which|who|where|when|how)": (
        "hm, good question. what would you say?|i'd have to think about that one"
        "|not sure actually, why do you ask|my mind's gone blank lol"
    ),
    "^(?:do|did|does|is|would|will|should|could)": "i think so?|not really, no|kind of. what about you",
    "because": "fair enough|is that the only reason?",
    "^(?:yes|yeah|yep|sure|ok|okay)": "thought so|cool. so what do you do for fun",
    "^(?:no|nope|nah)": "why not?|oh ok. how come",
    "lol|(?:ha){2,}|lmao": "haha|glad someone finds me funny",
}
# When no rule matches, ELIZA recalls something that the other side called "my", or turns to the topic.
MEMORY = "wait, go back to your {0} for a sec|you mentioned your {0} before, what's the story there"
ON_TOPIC = "anyway, how did you get into {0}|i don't know that much about {0} tbh|what do you like about {0}"
# The replies for when there is nothing else to say.
STALLING = (
    "hm ok|go on|wait what do you mean|fair|interesting, say more|sorry, got distracted. what were you saying"
    "|ok my turn: what did you have for breakfast|never thought about it like that|right"
)
