"""Slips of Python that any exercise allows."""

import ast
import builtins
import re

from autograder.judge.attempt import Attempt, Diagnosis
from autograder.judge.explaining import notation
from autograder.judge.explaining.formatting import WIDTH
from autograder.judge.reading.statements import StatementKind, statements
from autograder.judge.worker.values import (
    CRASH,
    FORBIDDEN,
    TIMEOUT,
    TOO_MANY_SUMS,
    WITHHELD,
    Raised,
)
from cartlib.i18n import _

IN_PLACE = {"shuffle": 1, "sort": 0, "reverse": 0, "append": 1, "extend": 1}
"""Methods that return None, each with its number of arguments."""


def off_limits(attempt: Attempt) -> Diagnosis | None:
    error = attempt.first_error
    if error.kind == WITHHELD:
        text = _(
            "This calls cartlib's own `{name}`, which is left blank while this exercise is "
            "checked. Work the answer out in your own code; the functions of earlier exercises "
            "are yours to use."
        )
        return Diagnosis("calls_reference", text.format(name=error.name))
    if error.kind == FORBIDDEN:
        text = _(
            "`{name}` cannot be used in an exercise. You may import the standard library, NumPy, "
            "pandas and the functions of earlier exercises."
        )
        return Diagnosis("forbidden_import", text.format(name=error.name))
    return None


def not_a_function(attempt: Attempt) -> Diagnosis | None:
    """The name of the function, or of a function that it calls, has since been given to a value."""
    error = attempt.first_error
    called = set(re.findall(r"(?<![\w.])(\w+)\(", error.line))
    names = called & attempt.code.variables if error.line else {attempt.bank.name}
    if "not callable" not in error.message or len(names) != 1:
        return None
    name = names.pop()
    text = _("`{name}` now holds a value, not a function. Run the cell that defines it again.")
    if name in vars(builtins):
        text = _(
            "A variable of the notebook is called `{name}`, and hides Python's own `{name}`. Give "
            "the variable another name, and run `del {name}`."
        )
    return Diagnosis("not_a_function", text.format(name=name))


def notebook_variable(attempt: Attempt) -> Diagnosis | None:
    code, error, function = attempt.code, attempt.first_error, definition(attempt)
    if error.kind == "NameError":
        names = {error.name} & code.variables
    elif function:
        suspects = code.data if uses_its_parameters(function) else code.variables
        read = statements(ast.unparse(function))[0].reads_later
        names = {name for name in read & suspects if len(name) == 1 or not name.isupper()}
    else:
        return None
    text = _(
        "Your function reads `{name}`, a variable of the notebook. It must work from its "
        "parameters alone, because it will be called with other data."
    )
    return Diagnosis("notebook_variable", text.format(name=min(names))) if names else None


def definition(attempt: Attempt) -> ast.FunctionDef | None:
    """The function's syntax, if it was made by a plain `def`."""
    statement = attempt.code.binding(attempt.bank.name)
    node = statement and ast.parse(statement.text).body[0]
    return node if isinstance(node, ast.FunctionDef) else None


def uses_its_parameters(function: ast.FunctionDef) -> bool:
    read = {n.id for part in function.body for n in ast.walk(part) if isinstance(n, ast.Name)}
    required = function.args.args[: len(function.args.args) - len(function.args.defaults)]
    return all(parameter.arg in read for parameter in required)


def no_return(attempt: Attempt) -> Diagnosis | None:
    if not attempt.wrong or any(answer is not None for answer in attempt.answers):
        return None
    if attempt.calls[attempt.wrong[0]].printed:
        text = _(
            "Your function prints something but returns nothing. `print` only shows a value to "
            "you; `return` hands it to the caller."
        )
        return Diagnosis("prints_answer", text)
    function = definition(attempt)
    if not function or any(isinstance(n, ast.Return) and n.value for n in ast.walk(function)):
        return None  # The function does return a value, which happens to be None.
    text = _("Your function gives None every time. That happens when it ends without a `return`.")
    return Diagnosis("no_return", text)


def changed_input(attempt: Attempt) -> Diagnosis | None:
    position = attempt.calls[attempt.failed[0]].changed
    if position is None:
        return None
    text = _(
        "Your function changes `{name}`, which belongs to the caller, who will go on using it. "
        "Work on a copy."
    )
    return Diagnosis("changes_input", text.format(name=attempt.bank.parameters[position]))


def familiar_error(attempt: Attempt) -> Diagnosis | None:
    """Advice on an error or a limit that has one usual cause, and whose message says little."""
    error, bank = attempt.first_error, attempt.bank
    is_last = attempt.failed[0] == len(bank.cases) - 1
    if error.kind in (TIMEOUT, TOO_MANY_SUMS) and bank.too_slow and is_last:
        return Diagnosis("too_slow", bank.too_slow)
    text = f"{error.kind}: {error.message} @ {error.line[:WIDTH]}"
    for (name, pattern), advice in advice_on_errors().items():
        if found := re.match(pattern, text, re.DOTALL):
            return Diagnosis(name, advice.format(*found.groups()))
    return None


def advice_on_errors() -> dict[tuple[str, str], str]:
    """Advice by a slip's name, and by a pattern for the start of "KIND: MESSAGE @ LINE"."""
    return {
        ("endless_loop", f"{TIMEOUT}:"): _(
            "Look for an endless loop: one whose condition never changes."
        ),
        ("ends_python", f"{CRASH}:"): _(
            "Look for a call such as `exit()`, or for a loop that writes to a file. A function "
            "must return its answer, and may not end Python or fill the disk."
        ),
        ("endless_recursion", "RecursionError:"): _(
            "The function calls itself without end. Each call must get a smaller problem, and "
            "the smallest must be answered without another call."
        ),
        ("too_much_memory", "MemoryError:"): _(
            "Look for a list or an array that grows without end."
        ),
        ("unfinished", "NotImplementedError:"): _(
            "A `raise NotImplementedError()` from a blank is still there. Put your own code in "
            "its place."
        ),
        ("caret_for_power", r".*(bitwise_xor|for \^).* @ "): _(
            "In Python a power is written `x**2`, not `x^2`."
        ),
        ("calls_is_leaf", r".*not callable.*\.is_leaf\("): _(
            "`is_leaf` is a value, not a function. Write `node.is_leaf`, with no `()` after it."
        ),
        ("pair_for_tree", r"\w+: 'tuple' object has no attribute '(is_leaf|split|left|value)'"): _(
            "This line treats a pair as a tree. Unpack the pair first, as in `alpha, tree = pair`."
        ),
        ("wrong_unpacking", r"ValueError: (too many|not enough) values to unpack"): _(
            "The number of names that this line assigns, as in `a, b = pair`, is not the number "
            "of values that it gets. Print the value that is being unpacked, to see what it "
            "holds."
        ),
        ("unset_variable", r"UnboundLocalError: .*?'(\w+)'"): _(
            "This line uses `{0}` before your function has given it a value. Give it one first, "
            "before any loop or `if` that changes it."
        ),
        ("changes_node", r"FrozenInstanceError:|.*'mappingproxy' object"): _(
            "A node or a split cannot be changed once it is made. Work out its parts first, and "
            "then make a new one, as with `Node(n, value, cost, split, left, right)`, "
            "`node.with_children(...)` or `node.as_leaf()`."
        ),
    }


def used_none(attempt: Attempt) -> Diagnosis | None:
    """The result of a method that works in place is assigned, returned or passed on."""
    function = definition(attempt)
    nodes = list(ast.walk(function)) if function else []
    values = [node.value for node in nodes if isinstance(node, ast.Assign | ast.Return)]
    values += [value for node in nodes if isinstance(node, ast.Call) for value in node.args]
    call = next(filter(works_in_place, values), None)
    text = _(
        "`{call}` works in place and returns None, and your code uses that None. Call it on a "
        "line of its own, and then use the list or the array that it changed."
    )
    return Diagnosis("uses_none", text.format(call=ast.unparse(call))) if call else None


def works_in_place(value: ast.expr | None) -> bool:
    match value:
        case ast.Call(ast.Attribute(owner, method), arguments):
            is_numpys = ast.unparse(owner) in ("np", "numpy")
            return IN_PLACE.get(method) == len(arguments) and not is_numpys
    return False


def unused_parameter(attempt: Attempt) -> Diagnosis | None:
    """A parameter is never read, though every parameter of an exercise bears on its answer."""
    function = definition(attempt)
    if not function or not attempt.wrong or all(isinstance(a, Raised) for a in attempt.answers):
        return None
    read = {node.id for node in ast.walk(function) if isinstance(node, ast.Name)}
    given = function.args.args[: len(attempt.bank.parameters)]
    unused = [parameter.arg for parameter in given if parameter.arg not in read]
    if len(unused) in (0, len(given)):
        return None  # A function that ignores all its arguments has hardly been begun.
    text = _("Your function never uses its parameter `{name}`, but the answer depends on it.")
    return Diagnosis("unused_parameter", text.format(name=unused[0]))


def missing_name(attempt: Attempt) -> Diagnosis | None:
    error = attempt.first_error
    if error.kind != "NameError":
        return None
    binding = attempt.code.binding(error.name)
    if binding and binding.kind == StatementKind.BROKEN:
        return Diagnosis("syntax_error", notation.syntax_error(error.name, binding.text))
    advice = notation.how_to_get(error.name, attempt.bank.name)
    if advice:
        return Diagnosis("missing_import", advice)
    text = _(
        "This kernel has nothing called `{name}`. Check its spelling. If a cell defines it, run "
        "that cell: a restart forgets every name."
    )
    if not (attempt.code.snapshot and error.name in attempt.code.uses):
        text = _(
            "Nothing is called `{name}` when this line runs. Check its spelling, or give it a "
            "value first."
        )
    return Diagnosis("unknown_name", text.format(name=error.name)) if error.name else None
