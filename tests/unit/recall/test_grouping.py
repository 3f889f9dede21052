import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seasoned.recall.grouping import similar_batches


def grouped(texts, vectors, size):
    return sorted(sorted(batch) for batch in similar_batches(texts, vectors, size))


@given(st.lists(st.text("ab 退", max_size=6), max_size=30), st.integers(1, 8))
@settings(deadline=None, derandomize=True)
def test_each_lesson_is_in_one_batch_and_no_batch_is_too_large(texts, size):
    batches = similar_batches(texts, None, size)
    assert sorted(at for batch in batches for at in batch) == list(range(len(texts)))
    assert all(1 <= len(batch) <= size for batch in batches)


def test_unrelated_lessons_fill_their_batches():
    assert len(similar_batches([f"w{n}" for n in range(40)], None, 10)) == 4


def test_lessons_that_share_terms_are_kept_together_with_no_vectors():
    texts = ["Check the tracking.", "退款需要经理批准", "Always check tracking.", "退款由经理批准"]
    assert grouped(texts, None, 2) == [[0, 2], [1, 3]]


async def test_lessons_that_mean_the_same_are_kept_together(embedder):
    texts = [
        "Get a manager's approval for large refunds.",
        "Verify who the caller is.",
        "退款需要经理批准",
        "A supervisor must sign off big reimbursements.",
        "Confirm the identity of the person on the phone.",
        "退款由经理批准",
    ]
    assert grouped(texts, await embedder.embed(texts), 2) == [[0, 3], [1, 4], [2, 5]]


def test_a_batch_size_under_one_is_refused():
    with pytest.raises(ValueError, match="at least one"):
        similar_batches(["a"], None, 0)
