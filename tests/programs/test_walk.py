"""The walk through an entry script, held against real Python on generated scripts."""

import textwrap
from types import SimpleNamespace
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from specc.programs.entry.script import parse_script
from specc.programs.entry.trace import Process
from specc.programs.entry.values import Known
from specc.programs.entry.walk import trace_of
from specc.source.origin import Source, locate
from specc.source.tree import COMPUTED, scalar


def walk(text, *words, variables=None, absent=()):
    source = Source("train.py", textwrap.dedent(text))
    arguments = [scalar(word, source.start, COMPUTED) if "$" in word else scalar(word, source.start) for word in words]
    script = parse_script(scalar(source.text, source.whole))
    return trace_of(script, Process(arguments, variables or {}, frozenset(absent), gpus=4))


def seen(trace):
    """The argument of each call of `see`, or `?`."""
    return [value.value if isinstance(value := call.positional[0], Known) else "?" for call in trace.called("see")]


names = st.sampled_from(["a", "b", "c.x"])
expressions = st.recursive(
    names | st.integers(0, 4).map(str) | st.sampled_from(["coin()", "int(os.environ['RANK'])"]),
    lambda inner: (
        st.builds("({} {} {})".format, inner, st.sampled_from(["+", "*", "-", "==", "<", "and", "or"]), inner)
        | st.builds("({} if {} else {})".format, inner, inner, inner)
        | st.builds("(not {})".format, inner)
    ),
    max_leaves=4,
)


def indented(statements):
    return textwrap.indent("\n".join(statements), "    ")


def statements(*leaves):
    simple = st.builds("{} {} {}".format, names, st.sampled_from(["=", "+="]), expressions)
    simple |= st.builds("see({}, @)".format, expressions) | st.sampled_from(leaves)

    def compound(inner):
        block = st.lists(inner, min_size=1, max_size=3).map(indented)
        return (
            st.builds("if {}:\n{}\nelse:\n{}".format, expressions, block, block)
            | st.builds("for _ in range(coin() * 2):\n{}".format, block)
            | st.builds("try:\n{}\n    1 // coin()\n{}\nexcept ZeroDivisionError:\n{}".format, block, block, block)
        )

    return st.lists(st.recursive(simple, compound, max_leaves=5), min_size=1, max_size=4)


@given(statements("return a", "pass"), statements("b = work() or 0", "work()"), st.randoms(use_true_random=False))
def test_what_the_walk_calls_known_or_certain_is_what_python_does(body, main, random):
    text = "import os\na = b = 1\nc = dict(x=2)\ndef work():\n    global a, b\n{}\n{}\n".format(
        indented(body), "\n".join(main)
    )
    first, *pieces = text.replace("c.x", "c['x']").split("@")
    text = first + "".join(f"{number}{piece}" for number, piece in enumerate(pieces))
    happened = []
    with mock.patch.dict("os.environ", RANK="3"):
        exec(text, {"see": lambda value, line: happened.append((line, value)), "coin": lambda: random.randint(0, 1)})
    calls = walk(text, variables={"RANK": "3"}).called("see")
    for line, value in happened:
        claimed = [call.positional[0] for call in calls if call.positional[1].value == line]
        assert any(not isinstance(each, Known) or each.value == value for each in claimed), text
    for call in calls:
        assert not call.certain or call.positional[1].value in [line for line, _ in happened], text


PARSER = """
import argparse
parser = argparse.ArgumentParser()
parser.add_argument("-n", "--nodes", type=int, default="1")
parser.add_argument("--amp", action="store_true")
parser.add_argument_group("data").add_argument("--name", dest="title")
args = parser.parse_args()
see(args.nodes), see(args.amp), see(args.title)
"""


@pytest.mark.parametrize("words", [[], ["-n", "2"], ["--nod=3", "--amp"], ["-n4"], ["--name", "a", "--name", "b"]])
def test_the_arguments_are_those_that_argparse_gives(words):
    real = SimpleNamespace(values=[])
    with mock.patch("sys.argv", ["train.py", *words]):
        exec(PARSER, {"see": real.values.append})
    assert all(claimed in ("?", value) for claimed, value in zip(seen(walk(PARSER, *words)), real.values, strict=True))
    assert seen(walk(PARSER, *words))[1:] == real.values[1:]


def test_an_unknown_word_may_hold_any_flag():
    assert seen(walk(PARSER, "--name", "$NAME")) == [1, False, "?"]
    assert seen(walk(PARSER, "-n", "2", "$MORE")) == [2, "?", "?"]


def test_a_parser_that_another_file_extends_refuses_nothing():
    assert walk(PARSER, "--other").refused_arguments
    assert not walk(PARSER.replace("args = ", "add_flags(parser)\nargs = "), "--other").refused_arguments


@pytest.mark.parametrize(
    ("text", "missing"),
    [
        ("os.environ['RANK']", ["RANK"]),
        ("os.environ.get('RANK', 0)", []),
        ("if 'RANK' in os.environ: os.environ['RANK']", []),
        ("if maybe(): os.environ['RANK']", []),
        ("try: os.environ['RANK']\nexcept KeyError: pass", []),
        ("def unused(): os.environ['RANK']", []),
        ("os.environ.setdefault('RANK', '0'); os.environ['RANK']", []),
        ("os.environ.update(more); os.environ['RANK']", []),
        ("from project import setup_distributed\nsetup_distributed(); os.environ['RANK']", []),
        ("class Job:\n def __init__(self): self.rank = os.environ['RANK']\nJob()", ["RANK"]),
    ],
)
def test_a_variable_is_missing_only_where_it_is_certainly_needed(text, missing):
    assert [each.name for each in walk(f"import os\n{text}", absent=["RANK"]).missing_variables] == missing


def test_nested_loops_do_not_multiply_the_walk():
    loops = "".join(f"{' ' * depth}for _ in data:\n" for depth in range(18))
    trace = walk(f"def step(size):\n size = size + 1\n see(size)\n{loops}{' ' * 18}step(1)")
    assert (trace.finished, seen(trace)) == (True, [2])


def test_what_a_function_changes_in_one_round_is_unknown_in_the_next():
    text = """
        done = saved = 0
        def step():
            global done, saved
            see(saved)
            if done: saved = 1
            done = 1
        for _ in data: step()
    """
    assert seen(walk(text)) == ["?"]


def test_a_position_counts_characters():
    (call,) = walk("name = 'größe'; see(1)").called("see")
    assert locate(call.at).text == "see(1)"


@pytest.mark.parametrize(
    "text",
    [
        "def f(): f(); f(); f(); f()\nf()",
        "a = 'x'\n" + "a = a + a\n" * 200,
        "a = 2\n" + "a = a * a\n" * 200,
        "a = {}\na['a'] = a\nsee(x=a)",
        "a = []\n" + "a = [a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a, a]\n" * 20 + "see(x=a)",
        "def f():\n" + " if maybe(): return\n" * 3000 + "f()",
    ],
    ids=["recursion", "text", "number", "cycle", "lists", "returns"],
)
def test_a_runaway_script_ends_the_walk(text):
    first, *_ = [call.settings for call in walk(f"see(x=1)\n{text}").calls]
    assert first.values == {"x": "1"}


@pytest.mark.parametrize(
    "text",
    [
        "found = []\ncollect(found)\nassert found",
        "found = [0]\nfound[0] = 1\nassert found[0]",
        "settings = {'path': None}\nfill_in(settings)\nassert settings['path']",
        "class A:\n  def __init__(self):\n    self.path = None\na = A()\na.__dict__.update(load())\nassert a.path",
        "class A(B):\n  def __init__(self):\n    self.net = None\n    super().__init__()\n    assert self.net\nA()",
        "def batches():\n  yield 1\n  raise RuntimeError\nbatches()",
        "quit()\nassert False",
    ],
)
def test_a_check_that_may_hold_or_is_never_reached_is_not_taken_to_fail(text):
    assert walk(text).failed_check is None
