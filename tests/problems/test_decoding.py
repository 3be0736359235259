import pytest

from problems.decoding import ENCODINGS, decoded
from problems.scenario.loading import load_scenario
from problems.scenario.schema import ScenarioError


@pytest.mark.parametrize("unicode", ["utf-8", "utf-8-sig", "utf-16"])
def test_unicode_is_read_as_unicode_whatever_is_chosen(unicode):
    assert decoded("Michał".encode(unicode), "windows-1251") == ("Michał", "")


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_each_encoding_on_offer_reads_what_it_wrote(encoding):
    data = "Zoë Mägi Иван Νίκος שרה ليلى สมชาย 山田 김".encode(encoding, "ignore")

    assert decoded(data, encoding) == (data.decode(encoding), encoding)


@pytest.mark.parametrize("data", [b"", b"\xef\xbb\xbf", b" \r\n"])
def test_an_empty_scenario_file_is_called_empty(data, tmp_path, caplog):
    (tmp_path / "new.toml").write_bytes(data)

    with pytest.raises(ScenarioError, match="This file is empty"):
        load_scenario(tmp_path / "new.toml")
    assert caplog.records == []
