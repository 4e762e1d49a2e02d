"""Checks the #include graph of the sources against the layers in docs/architecture.md."""

import re
import unittest
from collections import deque
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
INCLUDE = re.compile(r'^\s*#\s*include\s+"([^"]+)"', re.MULTILINE)

CORE, COMMON, CPU, CUDA = (f"kernels/{name}/" for name in ("core", "common", "cpu", "cuda"))
PLAN, PLANNER, EXECUTION, CLUSTER = (f"host/engine/{name}/" for name in ("plan", "planner", "execution", "cluster"))
BACKEND_INTERFACE = "kernels/backend.hpp"
BACKEND_FACTORY = "host/engine/backend_factory.cpp"
ENGINE_ENTRY_POINTS = (CLUSTER, "host/engine/result.hpp")


def read_include_graph():
    """Returns the project headers that each source file includes directly, by path from the repository root."""
    return {
        str(path.relative_to(ROOT)): INCLUDE.findall(path.read_text("utf-8"))
        for directory in ("kernels", "host", "gui")
        for path in sorted((ROOT / directory).rglob("*"))
        if path.suffix in (".cpp", ".hpp", ".cu", ".cuh")
    }


def find_include_chains(graph, source_prefix, is_forbidden):
    """Returns one chain of includes for each forbidden header that a file under `source_prefix` reaches."""
    chains = {path: path for path in graph if path.startswith(source_prefix)}
    if not chains:
        raise ValueError(f"no source file starts with {source_prefix}")
    queue = deque(chains)
    violations = []
    while queue:
        path = queue.popleft()
        for header in graph.get(path, ()):
            if is_forbidden(header):
                violations.append(f"{chains[path]} -> {header}")
            elif header not in chains:
                chains[header] = f"{chains[path]} -> {header}"
                queue.append(header)
    return violations


class IncludesTest(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        cls.graph = read_include_graph()

    def assert_includes_only(self, layer, *dependencies):
        allowed = (layer, *dependencies)
        self.assertEqual(find_include_chains(self.graph, layer, lambda header: not header.startswith(allowed)), [])

    def assert_never_includes(self, layer, *forbidden):
        self.assertEqual(find_include_chains(self.graph, layer, lambda header: header.startswith(forbidden)), [])

    def test_transitive_include_is_reported(self):
        graph = {"a/x.cpp": ["b/y.hpp"], "b/y.hpp": ["b/y.hpp", "c/z.hpp"], "c/z.hpp": []}
        chains = find_include_chains(graph, "a/", lambda header: header.startswith("c/"))
        self.assertEqual(chains, ["a/x.cpp -> b/y.hpp -> c/z.hpp"])

    def test_includes_are_relative_to_the_repository_root(self):
        unresolved = [(path, name) for path, names in self.graph.items() for name in names if name not in self.graph]
        self.assertEqual(unresolved, [])

    def test_core_has_no_dependencies(self):
        self.assert_includes_only(CORE)

    def test_common_depends_only_on_core(self):
        self.assert_includes_only(COMMON, CORE)

    def test_cpu_backend_depends_only_on_shared_kernel_code(self):
        self.assert_includes_only(CPU, CORE, COMMON, BACKEND_INTERFACE)

    def test_cuda_backend_depends_only_on_shared_kernel_code(self):
        self.assert_includes_only(CUDA, CORE, COMMON, BACKEND_INTERFACE)

    def test_io_depends_only_on_core_and_common(self):
        self.assert_includes_only("host/io/", CORE, COMMON)

    def test_engine_is_independent_of_the_front_ends(self):
        self.assert_never_includes("host/engine/", "host/cli/", "gui/")

    def test_plan_is_independent_of_planner_and_execution(self):
        self.assert_never_includes(PLAN, PLANNER, EXECUTION, *ENGINE_ENTRY_POINTS)

    def test_planner_is_independent_of_execution(self):
        self.assert_never_includes(PLANNER, EXECUTION, *ENGINE_ENTRY_POINTS)

    def test_execution_is_independent_of_planner(self):
        self.assert_never_includes(EXECUTION, PLANNER, *ENGINE_ENTRY_POINTS)

    def test_only_the_backend_factory_includes_a_backend(self):
        users = {
            path
            for path, headers in self.graph.items()
            if not path.startswith("kernels/") and any(header.startswith((CPU, CUDA)) for header in headers)
        }
        self.assertEqual(users, {BACKEND_FACTORY})


if __name__ == "__main__":
    unittest.main()
