"""`help()` is the manual: every public name lists its parameters, and has an example that runs."""

import doctest
import inspect
import re

import pytest

import pairsim


def our_methods(found):
    methods = [method for _, method in inspect.getmembers(found, inspect.isfunction)]
    return [method for method in methods if method.__module__.startswith("pairsim")]


def documented(name):
    """The object and, of a class, the public methods that pairsim gives a full docstring."""
    found = getattr(pairsim, name)
    return [found, *(method for method in our_methods(found) if ">>>" in (method.__doc__ or ""))]


@pytest.mark.parametrize("name", pairsim.__all__)
def test_help_shows_the_names_of_types_and_not_their_definitions(name):
    found = getattr(pairsim, name)
    for function in [found, *our_methods(found)]:
        signature = inspect.signature(function)
        parts = [*signature.parameters.values(), signature.return_annotation]
        assert max(len(str(part)) for part in parts) < 120
        assert "numpy." not in str(signature)


@pytest.mark.parametrize("name", sorted(set(pairsim.__all__) - {"DataError"}))
def test_every_parameter_is_described(name):
    for found in documented(name):
        section = inspect.getdoc(found).partition("Parameters\n----------\n")[2]
        headings = re.findall(r"^(\S.*?)(?: :.*)?$", section, re.M)
        described = {word.strip(" *") for heading in headings for word in heading.split(",")}
        parameters = inspect.signature(found).parameters.values()
        named = {each.name for each in parameters if each.kind != each.VAR_KEYWORD}
        assert named - {"self"} <= described


@pytest.mark.parametrize("name", pairsim.__all__)
def test_the_examples_run_as_shown(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for found in documented(name):
        example = doctest.DocTestParser().get_doctest(inspect.getdoc(found), {}, name, None, 0)
        runner = doctest.DocTestRunner(optionflags=doctest.NORMALIZE_WHITESPACE | doctest.ELLIPSIS)
        failed, attempted = runner.run(example)
        assert attempted and not failed
