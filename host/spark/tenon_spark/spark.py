"""Starts Spark, gives it the classes that start tenon, and runs the job's coordinator."""

import contextlib
import shutil
import signal
import sys
import tempfile
from pathlib import Path

from py4j.java_gateway import JavaObject
from py4j.protocol import Py4JError, Py4JJavaError
from pyspark import SparkConf, SparkContext
from pyspark.errors import PySparkException

# Used where neither --conf nor spark-defaults.conf says otherwise.
DEFAULTS = {
    "spark.log.level": "FATAL",  # the coordinator reports a failure once
    "spark.serializer": "org.apache.spark.serializer.KryoSerializer",
    "spark.kryoserializer.buffer.max": "1536m",
    "spark.shuffle.compress": "false",
}


def start_context(settings: dict[str, str]) -> SparkContext:
    base_settings = {"spark.app.name": "tenon", "spark.ui.showConsoleProgress": str(sys.stderr.isatty()).lower()}
    SparkContext._ensure_initialized(conf=SparkConf().setAll(list((base_settings | settings).items())))
    conf = SparkConf()  # now that of the JVM, which has read spark-defaults.conf
    for name, value in DEFAULTS.items():
        conf.setIfMissing(name, value)
    return SparkContext(conf=conf)


def make_java_array(context: SparkContext, element_class: object, items: list[JavaObject]) -> JavaObject:
    array = context._gateway.new_array(element_class, len(items))
    for index, item in enumerate(items):
        array[index] = item
    return array


def compile_driver(context: SparkContext, directory: Path) -> JavaObject:
    """Compiles java/ with Janino, which is part of Spark, so that no JDK is needed and no jar is kept."""
    java, janino = context._jvm.java, context._jvm.org.codehaus.janino
    loader = java.lang.Thread.currentThread().getContextClassLoader()
    sources = [java.io.File(str(path)) for path in sorted(Path(__file__).with_name("java").glob("*.java"))]
    compiler = janino.Compiler()
    compiler.setIClassLoader(janino.ClassLoaderIClassLoader(loader))
    compiler.setDestinationDirectory(java.io.File(str(directory / "classes")), True)
    compiler.compile(make_java_array(context, java.io.File, sources))
    jar = Path(shutil.make_archive(str(directory / "tenon"), "zip", directory / "classes")).rename(
        directory / "tenon.jar"
    )
    context._jsc.addJar(jar.as_uri())
    urls = make_java_array(context, java.net.URL, [java.net.URL(jar.as_uri())])
    return java.net.URLClassLoader(urls, loader).loadClass("tenon.Driver")


class Session:
    """A SparkContext that runs jobs sequentially."""

    def __init__(self, settings: dict[str, str]) -> None:
        self._temp_directory = tempfile.TemporaryDirectory(prefix="tenon-spark-")
        self._context = start_context(settings)
        self._driver_class = compile_driver(self._context, Path(self._temp_directory.name))
        self._driver: JavaObject = None
        self._interrupted = False

    def run(self, coordinator: list[str]) -> int:
        """Returns the exit status of the coordinator's command."""
        self._driver = self._driver_class.newInstance()
        self._driver.start(self._context._jsc, coordinator)
        while (status := self._driver.awaitStatus()) is None:
            if self._interrupted:
                self._driver.interrupt()
                return 130
        return int(status)

    def interrupt(self, *_: object) -> None:
        """A signal handler. It does not raise, which would corrupt a JVM call in progress."""
        self._interrupted = True

    def end_job(self) -> None:
        """Removes the last job's output directory, unless it succeeded."""
        if self._driver is not None:
            self._driver.close()
        self._driver = None

    def close(self) -> None:
        self._context.stop()  # first, so that no task writes to a directory that has been removed
        self.end_job()
        self._temp_directory.cleanup()


def run_coordinator(coordinator: list[str], settings: dict[str, str]) -> int:
    try:
        with contextlib.closing(Session(settings)) as session:
            for number in (signal.SIGINT, signal.SIGTERM):
                signal.signal(number, session.interrupt)
            return session.run(coordinator)
    except (Py4JError, PySparkException) as error:
        cause = error.java_exception.toString() if isinstance(error, Py4JJavaError) else error
        print(f"error: Spark failed: {cause}", file=sys.stderr)
        return 1
