"""What a client is given before any call is small, says nothing twice, and names only what an agent can use."""

import json
import re
from collections import Counter
from pathlib import Path

import pytest

from tests.mcp.agent import connected_agent
from video_harness.mcp.listing import LISTED
from video_harness.mcp.tools import offered_tools
from video_harness.operations.table import operations
from video_harness.protocol.jobs import JobStatus
from video_harness.protocol.schema import schema_of

MOST_TOKENS = 7000
CHARACTERS_PER_TOKEN = 3.2
"""Of compact JSON. Real tokenizers give 3.9 to 4.3 for this text, and 3.2 to 3.5 if a client adds spaces to it."""


@pytest.fixture(scope="module")
def given(harness):
    with connected_agent(harness.home) as agent:
        tools = [tool.model_dump(by_alias=True, exclude_none=True) for tool in agent.tools().values()]
        return {"instructions": agent.instructions, "tools": tools}


def values_under(key, node):
    if isinstance(node, dict) and key in node:
        yield node[key]
    for inner in node.values() if isinstance(node, dict) else node if isinstance(node, list) else ():
        yield from values_under(key, inner)


def fields_in(schema):
    return {name for properties in values_under("properties", schema) for name in properties}


def test_it_fits_in_its_tokens(given):
    assert len(json.dumps(given, separators=(",", ":"))) / CHARACTERS_PER_TOKEN < MOST_TOKENS


def test_no_sentence_repeats(given):
    texts = [given["instructions"], *values_under("description", given)]
    sentences = Counter(sentence for text in texts for sentence in re.split(r"(?<=\.)\s+", text))
    assert [sentence for sentence, times in sentences.items() if times > 1] == []


def test_every_tool_and_argument_that_is_to_be_listed_exists(given):
    listed = {tool["name"]: fields_in(tool["inputSchema"]) for tool in given["tools"]}
    assert {name: set(optional.split()) - listed[name] for name, optional in LISTED.items()} == {
        name: set() for name in LISTED
    }


def test_the_arguments_that_a_release_showed_are_listed(given):
    listed = {tool["name"]: tool["inputSchema"]["properties"] for tool in given["tools"]}
    lines = (Path(__file__).parents[1] / "released/surface.txt").read_text().splitlines()
    shown_only_for_http = {"argument index force", "argument index scheduler", "argument marks_set expected_note"}
    shown = [line.split()[1:] for line in set(lines) - shown_only_for_http if line.startswith("argument ")]
    assert [(name, each) for name, each in shown if f"mcp {name}" in lines and each not in listed[name]] == []


def test_a_description_names_only_tools_that_an_agent_has_and_fields_that_its_tool_has():
    tools = offered_tools(images=True)
    withheld = {name for name in operations().keys() - tools.keys() if "_" in name}
    for name, tool in tools.items():
        operation = tool.operation
        assert withheld.isdisjoint(re.findall(r"\w+", operation.description + json.dumps(tool.schema))), name
        known = fields_in(tool.schema) | fields_in(schema_of(operation.result_type)) | tools.keys()
        known |= {*JobStatus.__struct_fields__}
        assert set(re.findall(r"`(\w+)`", operation.summary)) <= known, name
