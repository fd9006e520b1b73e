from multimind.book.reference import PAGE, reference


def test_the_api_page_is_up_to_date():
    """If not, run `python -m multimind.book.reference`."""
    assert PAGE.read_text("utf-8") == reference()
