COPIED = 0.8
def word_vectors(corpus):
    return next(f for f in corpus.families if f.name == "descriptions").bags["words"].vectors
