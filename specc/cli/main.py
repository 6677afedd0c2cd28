"""The `specc` command. It loads as little as it can, to keep a commit hook quick."""

import gc
import os
import sys

from specc import __version__
from specc.cli.streams import drop_unwritable_output, prepare_streams

EXIT_FINDINGS, EXIT_UNUSABLE, EXIT_BUG, EXIT_INTERRUPTED = 1, 2, 3, 130


def main(arguments: list[str] | None = None) -> int:
    """Runs one command and returns its exit status."""
    from specc.findings.errors import Refusal, Unusable

    try:
        status = _run_command(sys.argv[1:] if arguments is None else arguments)
        sys.stdout.flush()  # output that cannot be written is a failure, and is reported below
    except KeyboardInterrupt:
        return EXIT_INTERRUPTED
    except BrokenPipeError:
        return EXIT_FINDINGS  # the reader has gone, as `head` does; click ends in the same way
    except (Unusable, OSError) as error:
        print(f"specc: {error}", file=sys.stderr)
        return EXIT_UNUSABLE
    except Refusal as refusal:
        from specc.cli.output import print_findings
        from specc.findings.verdict import Verdict

        verdict = Verdict()
        verdict.add(refusal.findings)
        print_findings(verdict)
        return EXIT_FINDINGS
    except Exception:
        import traceback

        traceback.print_exc()
        print(f"specc: this is a bug in specc {__version__}; please report it with the lines above", file=sys.stderr)
        return EXIT_BUG
    return status


def _run_command(arguments: list[str]) -> int:
    # A hook names a command and files. That needs no parser, whose loading would take a sixth of the hook's time.
    is_plain = not any(word.startswith("-") for word in arguments) and "_SPECC_COMPLETE" not in os.environ
    if is_plain and arguments[:1] == ["validate"]:
        from specc.cli.validating import validate

        return validate(tuple(arguments[1:]))
    if is_plain and arguments[:1] == ["compile"]:
        from specc.cli.compiling import compile_specs

        return compile_specs(tuple(arguments[1:]))
    from specc.cli.group import parse_and_run

    return parse_and_run(arguments)


def run() -> None:
    prepare_streams()
    # Trees hold no cycles, so frequent collections would only rescan them, and so would the last one, at exit.
    gc.set_threshold(200_000, 50, 50)
    try:
        status = main()
    except OSError:
        status = EXIT_UNUSABLE  # standard error cannot be written, so there is nowhere to say why
    drop_unwritable_output()
    gc.freeze()
    sys.exit(status)
