import shlex
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from specc.documents.named_files import JobFiles
from specc.shell.evaluate import evaluate
from specc.shell.script import Budget, Surroundings
from specc.shell.values import Reason, first_unknown, inputs_of, is_default
from specc.source import limits
from specc.source.origin import Source, locate
from specc.source.tree import scalar


def evaluated(text, surroundings=None, **variables):
    whole = Source("job.sh", text).whole
    surroundings = surroundings or Surroundings({name: scalar(value, whole) for name, value in variables.items()})
    return evaluate(scalar(text, whole), surroundings)


def last_command(text, surroundings=None, **variables):
    return [each for each in evaluated(text, surroundings, **variables).commands if each.words[0] == "a"][-1]


def last_words(text, surroundings=None, **variables):
    """The arguments of the last call of `a`. None stands for a word that is unknown."""
    return [word if word.known else None for word in last_command(text, surroundings, **variables).words[1:]]


def programs(text):
    return [each.words[0] for each in evaluated(text).commands]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("a 'b c' \"d e\" f\\ g h'i'\"j\"", ["b c", "d e", "f g", "hij"]),
        ("G=4; let N=$G*2; a $N", ["8"]),
        ("a \\\n  b # c", ["b"]),
        ("a > log 2>&1 --b 1", ["--b", "1"]),
        ("N=4; a $N ${N}x \"$N\" '$N'", ["4", "4x", "4", "$N"]),
        ('H=$(b); F="-n 8 -h $H:1 -x"; a $F', ["-n", "8", "-h", None, "-x"]),
        ('F=(-n 2 "$(b)"); F+=(-x); a "${F[@]}" ${#F[@]}', ["-n", "2", None, "-x", "4"]),
        ("F=($(b) 2); a ${F[1]} ${#F[@]}", [None, None]),
        ('N=2; G=4; a $((N * G)) $(expr $N + 1) $(echo "$N*$G" | bc) $((4 / 0))', ["8", "3", "8", None]),
        ("a $N $(b) `c` *.py ~/x", [None] * 5),
        (': "${N:=8}"; a $N ${M:-4} ${1:-2}', ["8", "4", "2"]),
        ('if [ -z "$N" ]; then N=8; fi; a $N', ["8"]),
        ("N=2; while [ $# -gt 0 ]; do case $1 in -n) N=$2; shift;; esac; shift; done; a $N", ["2"]),
        ("N=2; while getopts n: flag; do N=$OPTARG; done; a $N", ["2"]),
        ("N=${N:-8}; if [ $N -lt 8 ]; then a $N; fi", [None]),
        ("N=4; if b; then N=8; fi; a $N", [None]),
        ("N=4; if b; then N=8; exit; fi; a $N", ["4"]),
        ('F="-n 2"; if b; then F="$F -x"; fi; a $F -y', ["-n", "2", None, "-y"]),
        ("N=4; for i in 1 2; do a $N; N=8; done", ["8"]),
        ("N=4; M=1; while b; do a $N $M; N=8; done", [None, "1"]),
        ("N=4; source site.sh; a $N ${M:-2}", ["4", None]),
        ("source env/bin/activate; a ${M:-2}", ["2"]),
        ("N=4; unset N; a $N x", ["x"]),
        ("N=4; (N=8); N=9 b; echo | N=7; a $N", ["4"]),
        ("f() { local N=$1; M=$((N * 2)); }; N=1; f 3; a $N $M", ["1", "6"]),
        ('H=$(b); C="a -n 2 -h $H"; eval "$C -x"', ["-n", "2", "-h", None, "-x"]),
        ("read -r -d '' F <<END\n -n 2\n -x\nEND\na $F", ["-n", "2", "-x"]),
        ("read -r -d '' F <<END\n -n 2 $X\nEND\na $F", ["-n", "2", None]),
        ('read -r F <<< "$X -n"; a x$F', [None]),
        ("cat > vars.sh <<END\nN=3\nEND\n. ./vars.sh; a $N", ["3"]),
        ("G=0,1,2; a $(echo $G | awk -F, '{print NF}') $(echo $G | tr , '\\n' | wc -l)", ["3", "3"]),
        ("f() { b || f; }; f; N=2; a $N", ["2"]),
        ("declare -n R=N; N=1; R=2; a $N", [None]),
    ],
)
def test_words(text, words):
    assert last_words(text) == words


def test_a_word_from_outside_names_its_variable():
    (word,) = last_command("M=$((N * 2)); a $M", N="4").words[1:]
    assert (word, inputs_of(word), is_default(word)) == ("8", ("N",), False)
    assert is_default(last_command("a ${N:-8}").words[1])


def test_an_unknown_word_says_why_and_where():
    cause = first_unknown(last_command("b\nN=$(count)\nM=$((N * 8))\na $M").words[1]).cause
    assert (cause.subject, cause.reason, locate(cause.at).line) == ("$N", Reason.OUTPUT, 2)


def test_a_known_word_points_at_its_assignment():
    text = "echo 'größe 学習'; N=8; F=\"--n=$N\"; a $F"
    word = last_command(text).words[1]
    assert locate(word.part(4, 5)).start == text.index("8")


@pytest.mark.parametrize(
    ("text", "run"),
    [
        ("if false; then a; else b; fi", ["false", "b"]),
        ("f() { a; }; b", ["b"]),
        ("cat <<END\na\nEND\nb", ["cat", "b"]),
        ("M=x; case $M in y) a;; x) b;; *) c;; esac", ["b"]),
        ("exec a; b", ["exec"]),
        ("a; exit; b )", []),
        ("a\nexit\nb )", ["a", "exit"]),
    ],
)
def test_only_what_can_run_is_given(text, run):
    assert programs(text) == run


def test_flow_is_recorded():
    commands = evaluated("a &\nb || c\nwhile d; do e; done\nf && g | h\nif i; then exec j; fi\nk").commands

    def having(flag):
        return "".join(dict.fromkeys(each.words[-1] for each in commands if getattr(each.place, flag)))

    assert [having(flag) for flag in ("background", "conditional", "looped", "piped")] == ["a", "cjk", "de", "g"]


def test_a_command_gets_what_was_exported_before_it():
    first, second = evaluated("A=1; export B=2 C=3; unset C; D=4 a\nexport A; b").commands
    assert (first.exported, second.exported) == ({"B": "2", "D": "4"}, {"A": "1", "B": "2"})


def test_a_command_has_its_folder_and_the_files_written_before_it():
    command = last_command("cd $ROOT/x; echo 'h slots=8' > hosts; echo g >> hosts; sed -i s/a/b/ c.json; cd y; a")
    at = command.words[0].at
    assert command.folder == "$ROOT/x/y"
    assert command.written_file(scalar("../hosts", at)) == "h slots=8\ng\n"
    assert not command.written_file(scalar("../c.json", at)).known
    assert command.written_file(scalar("hosts", at)) is None


def test_a_file_of_the_repository_is_sourced(tmp_path):
    (tmp_path / "sizes.sh").write_text("N=$1\n[ $N = 2 ] && return\nN=0\n")
    (tmp_path / "itself.sh").write_text("source itself.sh\n")
    surroundings = Surroundings(files=JobFiles(tmp_path / "job.sh"))
    assert last_words('source "$(dirname "$0")/sizes.sh" 2; . itself.sh; a $N', surroundings) == ["2"]


def test_a_file_that_is_sourced_twice_defines_each_function_once(tmp_path):
    (tmp_path / "tools.sh").write_text("f() { a; }\n")
    text = "if b; then . tools.sh; fi; if b; then . tools.sh; fi; f"
    commands = evaluated(text, Surroundings(files=JobFiles(tmp_path / "job.sh"))).commands
    assert [each.words[0] for each in commands].count("a") == 1


@pytest.mark.parametrize(
    ("text", "place", "message"),
    [("a 'b", "'", "has no `'`"), ("a\ndone", "done", "does not expect"), ("if a; then b", "if", "has no `fi`")],
)
def test_a_syntax_error_has_its_place(text, place, message):
    fault = evaluated(text).syntax_error
    assert locate(fault.text).text == place
    assert message in fault.message


@pytest.mark.parametrize(("text", "is_stray"), [("a \\ \nb", True), ("a \\ b", True), ("a b\\ c ' \\ ' # \\ d", False)])
def test_a_backslash_before_a_space(text, is_stray):
    assert (evaluated(text).stray_backslash is not None) == is_stray


@given(st.lists(st.text("ab -=$'\"\\*;&é\n~{,}", min_size=1, max_size=6), max_size=5))
def test_quoted_words_come_back(words):
    assert last_words(shlex.join(["a", *words])) == words


@pytest.mark.parametrize(
    "text",
    [
        "while true; do a; done",
        "f() { f; f; }; f",
        "A=x; " + 'A="$A $A"; ' * 60 + "a $A",
        "A=(x); " + 'A+=("${A[@]}"); ' * 60,
        "a " + "{1..99}" * 9,
        "X='eval $X'; eval $X",
        "a " + "$(" * 500 + ")" * 500,
        "A=A; a $((A)) $((2 ** 2 ** 60)) $((" + "(" * 900 + "1" + ")" * 900 + "))",
        "for i in {1..60}; do " * 6 + "N=$((N + 1)); " + "done; " * 6,
    ],
)
def test_a_runaway_script_ends_within_its_steps(text):
    budget = Budget()
    script = evaluated(text, Surroundings(budget=budget))
    assert budget.steps >= 0 or script.gave_up
    assert len(script.commands) < limits.SHELL_STEPS


@pytest.mark.parametrize("line", ["export V{0}={0}\npython train.py --seed {0}\n", "if b; then V{0}=1; fi\n"])
def test_steps_and_memory_grow_with_the_length_alone(line):
    def cost(count):
        budget = Budget()
        tracemalloc.start()
        script = evaluated("".join(map(line.format, range(count))), Surroundings(budget=budget))
        memory = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        assert len(script.commands) == count
        return limits.SHELL_STEPS - budget.steps, memory

    cost(1)
    (few_steps, little_memory), (steps, memory) = cost(50), cost(200)
    assert steps < 5 * few_steps
    assert memory < 5 * little_memory
