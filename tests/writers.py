"""Made-up writers with steady habits, so that tests need no corpus."""

import random

FUNCTION_WORDS = """
the of and to a in that it is was for on with as but at by this not from or so if when while upon then
there which very just also though because about into over after some any all we you they
""".split()
CONTENT_WORDS = """
house river morning letter garden window market road winter child doctor village table story money friend
horse school paper water evening bridge kitchen station mountain answer question people walked opened
carried watched found wrote asked turned waited remembered brought called left kept thought showed needed
wanted quiet old small bright heavy strange early careful cold green long simple happy slowly often never
again almost always nearly together outside really perhaps
""".split()
WORDS = FUNCTION_WORDS + CONTENT_WORDS


def text_by(author, seed=0, words=400):
    """A new text for each seed, in the habits that the name `author` fixes."""
    habits = random.Random(f"habits {author}")
    weights = [habits.lognormvariate(0, 0.9) * (4 if word in FUNCTION_WORDS else 1) for word in WORDS]
    length, comma_rate = habits.randint(8, 22), habits.uniform(0.02, 0.16)
    pauses = [",", ",", habits.choice([",", ";", " -", ":"])]
    ends = [".", ".", ".", habits.choice([".", "!", "?", "..."])]

    draw = random.Random(f"text {author} {seed}")
    sentences = []
    while words > 0:
        chosen = draw.choices(WORDS, weights, k=min(words, max(3, round(draw.gauss(length, 3)))))
        words -= len(chosen)
        body = [word + (draw.choice(pauses) if draw.random() < comma_rate else "") for word in chosen[:-1]]
        sentences.append(" ".join([*body, chosen[-1]]).capitalize() + draw.choice(ends))
    return "\n\n".join(" ".join(sentences[at : at + 5]) for at in range(0, len(sentences), 5))


def known_texts(authors, each=5, words=400):
    """(texts, authors) with `each` texts an author. Seeds from 100 up stay free for questioned texts."""
    pairs = [(text_by(author, seed, words), author) for author in authors for seed in range(each)]
    return [text for text, _ in pairs], [author for _, author in pairs]
