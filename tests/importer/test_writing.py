"""The text of an imported spec says what its settings did, whatever signs their values have."""

import string

import pytest
import yaml

from specc.documents.load import load_documents
from specc.importer.writing import spec_text
from specc.source.origin import Source


@pytest.mark.parametrize("sign", string.punctuation + " ")
def test_a_sign_stays_text_wherever_it_stands(sign):
    for word in (sign, sign * 2, f"{sign}a", f"a{sign}", f"a{sign}b"):
        settings = {"args": ["python", word], "resources": {word: word}, "env": {word: word}}
        text = spec_text(settings, [])
        assert load_documents(Source("spec.yaml", text)) == [settings]
        assert yaml.safe_load(text) == settings
