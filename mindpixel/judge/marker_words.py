"""The word lists that the markers count. A language model wrote them, and they are not published norms.

A word is left out if it usually means something else, such as "like", "mean", "sound" and "see".
"""

from mindpixel.judge.inflection import expand_word_list

EMOTION = expand_word_list(
    nouns="""affection, anger, anguish, anxiety, awe, bliss, compassion, contempt, disappointment, dismay,
        elation, embarrassment, emotion, empathy, enthusiasm, euphoria, excitement, fright, frustration, fury,
        gratitude, grief, guilt, hatred, heartache, heartbreak, horror, humiliation, jealousy, joy, longing,
        melancholy, misery, nostalgia, outrage, passion, pleasure, pride, rage, relief, remorse, resentment,
        shame, sorrow, sympathy, terror, yearning""",
    verbs="""admire, adore, amaze, anger, annoy, astonish, betray, cherish, comfort, cry, delight, depress,
        despair, despise, detest, devastate, disappoint, disgust, distress, dread, embarrass, enjoy, enrage,
        envy, excite, fear, frighten, frustrate, grieve, hate, hope, horrify, humiliate, infuriate, irritate,
        laugh, loathe, love, mourn, overwhelm, panic, pity, regret, rejoice, resent, sadden, scare, shock,
        smile, sob, sulk, terrify, thrill, upset, weep, worry, yearn, miss him|her|them|you|home""",
    adjectives="""angry, anxious, awkward, calm, cheerful, desperate, eager, emotional, envious, fearful,
        fond, furious, glad, gloomy, grateful, grumpy, guilty, happy, helpless, hopeful, hopeless, insecure,
        jealous, joyful, joyous, lonely, miserable, nervous, nostalgic, proud, regretful, resentful, sad,
        scary, shameful, shy, tearful, thankful, uneasy, unhappy, wistful""",
    fixed="""afraid, ashamed, bored, ecstatic, elated, gutted, heartbroken, homesick, mortified, overjoyed,
        petrified, pleased, relieved, stressed, in|into|to tears, fed up""",
)

SENSES = expand_word_list(
    nouns="""aftertaste, aroma, belly, blister, breath, chest, fingertip, flavor, flavour, fragrance,
        goosebump, goose bump, headache, heartbeat, hunger, jaw, lip, lung, muscle, nausea, nostril, odor,
        odour, pain, palm, perfume, pulse, scent, sensation, skin, spine, stench, stomach, texture, thirst,
        throat, toe, tongue, warmth""",
    verbs="""ache, bleed, blush, breathe, bruise, burn, buzz, chill, choke, clench, cough, crackle, cramp,
        creak, crunch, dazzle, flinch, freeze, gag, gasp, glare, glow, hear, hiss, hum, hurt, itch, prickle,
        retch, rustle, scald, scratch, shiver, shudder, sizzle, smell, sneeze, sniff, squint, sting, stink,
        sweat, taste, throb, tickle, tingle, touch, tremble, twitch, vomit, wheeze, whisper, wince, wobble,
        throw up""",
    adjectives="""achy, bitter, breathless, chilly, clammy, cold, crisp, crunchy, dizzy, fragrant, greasy,
        hot, hungry, icy, itchy, jittery, loud, moist, musty, nauseous, noisy, painful, prickly, pungent,
        queasy, salty, scratchy, shaky, shivery, silky, slimy, slippery, smelly, smoky, smooth, soft, soggy,
        sore, sour, spicy, sticky, stiff, sweaty, sweet, tasty, thirsty, tingly, warm, wet, wobbly""",
    fixed="""damp, dampness, deafening, heat, lukewarm, numb, numbed, numbing, numbness, rough, roughness,
        swollen, pins and needles, heart pounding|pounds|pounded|racing|races|raced|thumping|thumped""",
)

CREATIVITY = expand_word_list(
    nouns="""absurdity, alien, daydream, dragon, dreamscape, elf, fable, fairy, fantasy, ghost, gibberish,
        gnome, goblin, illusion, imagination, kaleidoscope, labyrinth, mermaid, mirage, monster, myth,
        nightmare, paradox, phantom, portal, potion, riddle, sorcerer, spaceship, time machine, unicorn,
        vampire, werewolf, witch, wizard, wonderland, zombie""",
    verbs="""bewitch, conjure, daydream, dream, enchant, float, fly, hallucinate, haunt, imagine, invent,
        levitate, morph, pretend, shapeshift, shimmer, swirl, teleport, vanish, turn into""",
    adjectives="""absurd, bizarre, dreamy, eerie, fantastical, ghostly, grotesque, invisible, ludicrous,
        magical, mysterious, mythical, nonsensical, outlandish, peculiar, preposterous, quirky, ridiculous,
        silly, spooky, surreal, uncanny, wacky, weird, whimsical, zany""",
    fixed="""dreamlike, imaginary, magic, nonsense, otherworldly, strange, strangely, strangest, upside down,
        inside out, topsy turvy, back to front, once upon a time""",
)

_CANNOT = "can't|cant|cannot|couldn't|couldnt"

# These are appeals to intuition, where a reason might have been given.
BIAS = expand_word_list(
    nouns="gut feeling|instinct|reaction, first instinct|impulse, hunch, instinct, intuition",
    verbs="""feel|seem|sound wrong|right|fair|unfair|off|safer|riskier|worse|better|bad|risky|safe,
        feel|seem|sound so|really|very|just|more|less wrong|right|fair|unfair|risky|safe|certain,
        sit right|well, go with my gut|heart, trust my gut, play it safe""",
    fixed=f"""i just knew|know|feel|felt, it|that depends, it|that all|really|just depends,
        {_CANNOT} explain|justify|bear, {_CANNOT} really|quite explain|justify, can|could not explain|justify,
        {_CANNOT} say|tell why, {_CANNOT} bring myself, {_CANNOT} live with myself, {_CANNOT} help it,
        don't|dont|didn't know why, do|did not know why, not sure why, no idea why, hard to explain,
        my gut|heart says|said|tells|told, in my gut|bones, deep down, for some reason, just because,
        instinctively, intuitively, irrational, irrationally, part of me, i'm|im|am torn, not fair,
        better safe than sorry, a sure thing, just wrong, just in case""",
)

CONCRETE = expand_word_list(
    nouns="""apple, arm, baby, bag, ball, banana, basket, bath, beach, bed, bedroom, bell, bench, bicycle,
        bike, bird, biscuit, blanket, blood, boat, bone, book, boot, bottle, bowl, box, boy, bread, brick,
        bridge, brother, bucket, bus, butter, button, cabbage, cake, candle, car, carpet, carrot, cat,
        ceiling, chair, cheek, cheese, chest, chicken, child, chocolate, church, clock, cloud, coat, coffee,
        coin, cookie, couch, cow, cup, curtain, dad, desk, dirt, dog, doll, door, dress, duck, dust, ear, egg,
        elbow, engine, eye, father, feather, fence, finger, fire, fish, floor, flower, foot, forest, fork,
        fridge, frog, garage, garden, gate, girl, glass, glove, goat, goose, grandfather, grandma,
        grandmother, grandpa, grass, gravel, guitar, hair, hammer, hand, hat, head, hill, horse, hospital,
        house, ice, jacket, jar, kettle, kitchen, knee, knife, ladder, lake, lamp, leg, lemon, lip, man,
        meat, milk, mirror, mom, moon, mother, mountain, mouse, mouth, mud, mug, mum, nail, neck, nose, oven,
        onion, orange, pan, paper, pavement, pen, pencil, phone, photo, piano, pig, pillow, pizza, plate,
        pocket, pond, porch, potato, puddle, rabbit, radio, rain, rice, river, road, rock, roof, room, rope,
        salt, sand, sandwich, scarf, sea, sheep, shelf, shirt, shoe, shoulder, shower, sister, skin, sky,
        smoke, snow, soap, sock, sofa, soup, spider, spoon, stair, stomach, stone, stove, street, sugar, sun,
        table, tea, tent, throat, thumb, toast, toe, tomato, tongue, tooth, towel, toy, train, tree, truck,
        umbrella, wall, wallet, water, wheel, wind, window, wolf, woman, wood, wool""",
    fixed="leaf",
)

ABSTRACT = expand_word_list(
    nouns="""ability, acceptance, advantage, ambiguity, ambition, analysis, approach, aspect, assumption,
        attitude, authenticity, authority, autonomy, awareness, balance, basis, beauty, behavior, behaviour,
        belief, benefit, bias, capacity, certainty, challenge, choice, circumstance, commitment, complexity,
        concept, conclusion, confidence, connection, consciousness, consequence, consideration, context,
        courage, creativity, criterion, culture, curiosity, decision, democracy, destiny, development,
        difference, dignity, dilemma, diversity, doubt, duty, effect, efficiency, equality, essence, ethic,
        evidence, existence, expectation, experience, factor, failure, fairness, faith, fate, framework,
        freedom, function, goal, growth, harmony, honesty, hypothesis, idea, ideal, identity, impact,
        implication, importance, independence, influence, information, insight, integrity, intelligence,
        intention, interpretation, issue, judgement, judgment, justice, kindness, knowledge, liberty,
        limitation, logic, loyalty, meaning, memory, method, morality, motivation, necessity, notion,
        obligation, opinion, opportunity, outcome, patience, peace, perception, perspective, phenomenon,
        philosophy, policy, possibility, potential, preference, principle, priority, probability, process,
        progress, purpose, quality, reality, reason, reflection, relationship, resilience, respect,
        responsibility, risk, role, significance, situation, society, strategy, success, system, tendency,
        theory, tradition, truth, uncertainty, understanding, value, virtue, vulnerability, wisdom""",
)
