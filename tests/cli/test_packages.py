"""The packages and the library work away from the checkout."""

import os
import shutil
import unittest

from shell import BUILD, ROOT, ShellTest

JOINED = "5 rows, 1 without a customer\n"
BUILD_TIMEOUT_SECONDS = 1200


class Packages(ShellTest):
    files = {}

    def unpack_package(self, package: str) -> str:
        """Returns the package's dependencies."""
        return self.run_shell(f"dpkg-deb -x {package}_*.deb . && dpkg-deb -f {package}_*.deb Depends")[0]

    def check_loading(self, program: str) -> None:
        """Without its cache, the loader has only the system's directories, and not those of the compiler."""
        libraries, errors = self.run_shell(f'env -i /usr/bin/ld.so --inhibit-cache --list "$PWD/usr/bin/{program}"')
        self.assertIn("libstdc++", libraries)
        self.assertNotIn("not found", libraries + errors)
        for directory in (BUILD, self.directory / "usr"):
            self.assertRegex(self.run_shell(f"readelf -d '{directory}/bin/{program}'")[0], r"PATH.*\[\$ORIGIN/[^:]*\]")

    def configure_example(self, options: str) -> None:
        shutil.copytree(ROOT / "docs/examples", self.directory / "examples")
        self.run_shell(f"cmake -G Ninja -S examples/library -B out {options}", timeout=BUILD_TIMEOUT_SECONDS)

    def run_example(self) -> None:
        self.run_shell("cmake --build out", timeout=BUILD_TIMEOUT_SECONDS)
        self.assert_output("cd examples; ../out/join", JOINED)
        self.assertIn("1001,C2,tea,2024-01-05,12.50,Café Sol,Lima\n", self.read_file("examples/joined.csv"))

    @unittest.skipUnless(shutil.which("dpkg-shlibdeps"), "needs Debian's packaging tools")
    def test_debian_packages(self) -> None:
        self.run_shell(f"cpack -G DEB --config '{BUILD}/CPackConfig.cmake' -B .", timeout=BUILD_TIMEOUT_SECONDS)
        with self.subTest("command"):
            self.check_command()
        with self.subTest("library"):
            self.check_library()
        if (BUILD / "bin/tenon-parquet").exists():
            with self.subTest("parquet"):
                self.check_parquet()
        if (BUILD / "bin/tenon-gui").exists():
            with self.subTest("app"):
                self.check_app()

    def check_command(self) -> None:
        depends = self.unpack_package("tenon")
        self.assertIn("libtbb", depends)
        self.assertNotRegex(depends + self.run_shell("readelf -d usr/bin/tenon")[0], r"(?i)qt|cuda")
        jobs = list(self.directory.glob("usr/share/tenon/samples/*/job.json"))
        self.assertEqual(len(jobs), 5)
        for job in jobs:
            expected, _ = self.run_shell(f"tenon run '{ROOT}/datasets/samples/{job.parent.name}/job.json'")
            self.assert_output(f"env -i usr/bin/tenon run '{job}'", expected)
        self.check_loading("tenon")
        if (BUILD / "bin/tenon-xlsx").exists():
            self.check_loading("tenon-xlsx")
        self.run_shell("cd usr/share; ls man/man1/tenon{,-join}.1.gz bash-completion/*/tenon zsh/*/_tenon")

    def check_library(self) -> None:
        self.assertIn("libtbb", self.unpack_package("libtenon-dev"))
        self.configure_example('-DCMAKE_PREFIX_PATH="$PWD/usr"')
        self.run_example()
        self.run_shell(
            "cat usr/include/tenon/host/engine/*.hpp | grep '^#include' | c++ -std=c++20 -Iusr/include/tenon -M -xc++ -"
        )

    def check_parquet(self) -> None:
        self.assertNotIn("arrow", self.unpack_package("tenon-parquet"))
        self.assertIn(f"{self.directory}/usr/bin/../lib/tenon/libarrow", self.run_shell("ldd usr/bin/tenon-parquet")[0])
        self.check_loading("tenon-parquet")
        self.run_shell("printf 'id,x\\n007,a\\n' | env -i usr/bin/tenon union - -o t.parquet")
        self.assert_output("env -i usr/bin/tenon union t.parquet", "id,x\n007,a\n")
        self.run_shell("ls usr/share/doc/tenon-parquet/arrow/{LICENSE,NOTICE}.txt")

    def check_app(self) -> None:
        self.assertIn("libqt6widgets6", self.unpack_package("tenon-gui"))
        self.check_loading("tenon-gui")
        self.run_shell("cd usr/share; desktop-file-validate applications/tenon.desktop && ls icons/*/*/apps/tenon.svg")
        self.assertIn("JOB.json", self.run_shell("QT_QPA_PLATFORM=offscreen usr/bin/tenon-gui --help")[0])
        # The app's own test, put in its place, opens the samples that lie beside it.
        if (BUILD / "bin/tenon-gui-test").exists():
            shutil.copy(BUILD / "bin/tenon-gui-test", self.directory / "usr/bin")
            self.run_shell("xvfb-run -a usr/bin/tenon-gui-test Jobs samples_export_the_bytes_of_the_command")

    def test_fetch_content(self) -> None:
        """Compiles only the example unless TENON_SLOW_TESTS is set, since the rest would be a second whole build."""
        source = self.directory / "tenon"
        for name in ("cmake", "host", "kernels"):
            shutil.copytree(ROOT / name, source / name)
        shutil.copy(ROOT / "CMakeLists.txt", source)
        self.run_shell(
            "cd tenon; git init -b main; git add .; git -c user.name=t -c user.email=t@example.org commit -m t"
        )
        self.configure_example(f"-DTENON_GIT_URL='file://{source}'")
        self.run_shell("ninja -C out CMakeFiles/join.dir/join.cpp.o")
        self.assertIn("libtenon_engine.a", self.run_shell("ninja -C out -t commands join | tail -n 1")[0])
        if os.environ.get("TENON_SLOW_TESTS"):
            self.run_example()
