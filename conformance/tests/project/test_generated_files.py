import json
import runpy

import jsonschema
import pytest

from _quorumkit_common.yamlfile import read_yaml
from quorumkit._kit.corpus import load_corpus
from tests_support.samples import ROOT


@pytest.fixture(scope="module")
def corpus():
    return load_corpus()


def test_no_generated_file_is_stale():
    files = runpy.run_path(str(ROOT / "conformance/tools/regenerate.py"))["generated_files"]()
    stale = [name for name, text in files.items() if (ROOT / name).read_text() != text]
    assert not stale, "run: python conformance/tools/regenerate.py"


def test_every_requirement_has_a_fixture(corpus):
    tested = {
        id for check in corpus.checks.values() if check.assertions for id in check.requirements
    }
    every = {id for suite in corpus.suites.values() for id in suite.spec.requirements}
    # Its input is what the implementation wrote, which no fixture can know. An invariant tests it.
    assert tested == every - {"ASN-24"}


def test_every_check_string_can_be_searched_for_verbatim(corpus):
    for name, suite in corpus.suites.items():
        document = (ROOT / f"reports/traceability/{name}.md").read_text()
        fixtures = "".join(path.read_text() for path in suite.profile.folder.glob("*.yaml"))
        for check in (check for check in corpus.checks.values() if check.profile == name):
            assert check.name in document
            assert check.generator or check.name in fixtures


def test_the_fixture_schema_takes_real_fixtures_and_not_a_misspelt_one():
    schema = json.loads((ROOT / "docs/schemas/fixture.schema.json").read_text())
    validator = jsonschema.Draft202012Validator(schema)
    for path in sorted(ROOT.glob("fixtures/*/*.yaml")):
        assert validator.is_valid(read_yaml(path)), path
    text = json.dumps(read_yaml(ROOT / "fixtures/threshold/majority.yaml"))
    for right in ('"evaluate"', '"participants"', '"THR-11"', '"protects"'):
        assert not validator.is_valid(json.loads(text.replace(right, '"wrong"')))
