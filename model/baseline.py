"""What the judge has to beat: logistic regression on word and character n-grams."""

import numpy as np
from scipy.sparse import hstack
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from model.data import Example


def ngram_probabilities(lessons: list[Example], examples: list[Example]) -> np.ndarray:
    lessons = [lesson for lesson in lessons if lesson.bucket is not None]
    lesson_blocks, blocks = [], []
    for field in ("text", "reply"):
        for analyzer, sizes in (("word", (1, 2)), ("char_wb", (2, 4))):
            ngrams = TfidfVectorizer(analyzer=analyzer, ngram_range=sizes, min_df=2, sublinear_tf=True)
            lesson_blocks.append(ngrams.fit_transform([getattr(lesson, field) for lesson in lessons]))
            blocks.append(ngrams.transform([getattr(example, field) for example in examples]))
    regression = LogisticRegression(max_iter=300)
    regression.fit(hstack(lesson_blocks).tocsr(), [lesson.bucket for lesson in lessons])
    return np.asarray(regression.predict_proba(hstack(blocks).tocsr()))
