import pytest

from specc.live.notes import why_failed, words_of

OUT_OF_RETRIES = "Job demo has failed because it has reached the specified backoff limit"
RESUMED = {"type": "Suspended", "status": "False", "lastTransitionTime": "2026-01-01T10:30:00Z"}


@pytest.mark.parametrize(
    ("failed_at", "earlier_conditions", "expected"),
    [
        ("11:00:02", [], "DeadlineExceeded: the job did not end within its deadline of 3600 seconds"),
        ("10:59:00", [], f"TFJobFailed: {OUT_OF_RETRIES}"),
        ("11:00:02", [RESUMED], f"TFJobFailed: {OUT_OF_RETRIES}"),
        ("11:30:02", [RESUMED], "DeadlineExceeded: the job did not end within its deadline of 3600 seconds"),
    ],
)
def test_a_timeout_is_not_taken_for_a_crash(failed_at, earlier_conditions, expected):
    failure = {
        "type": "Failed",
        "reason": "TFJobFailed",
        "message": OUT_OF_RETRIES,
        "lastTransitionTime": f"2026-01-01T{failed_at}Z",
    }
    job = {
        "metadata": {"creationTimestamp": "2026-01-01T10:00:00Z"},
        "spec": {"runPolicy": {"activeDeadlineSeconds": 3600}},
        "status": {"conditions": [*earlier_conditions, failure]},
    }
    assert why_failed(job, failure) == expected


def test_the_mpi_operators_stray_separators_are_left_out():
    note = {"reason": "BackoffLimitExceeded/", "message": "Job has reached the specified backoff limit: "}
    assert words_of(note) == "BackoffLimitExceeded: Job has reached the specified backoff limit"
