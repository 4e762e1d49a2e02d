package tenon;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.spark.HashPartitioner;
import org.apache.spark.api.java.JavaPairRDD;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.SerializableConfiguration;

/** Runs the native coordinator process of a job, and executes its requests on Spark. */
public final class Driver implements Runnable {
  private JavaSparkContext spark;
  private Broadcast configuration;
  private Storage storage;
  private NativeChannel channel;
  private Thread thread;
  private volatile int status = 1;
  private volatile Path outputDirectory;

  private List taskSplits = new ArrayList();
  private JavaRDD shuffled; // a partition per reduce task, and a last one with the map tasks' results

  public void start(JavaSparkContext context, List command) throws IOException {
    spark = context;
    configuration = spark.broadcast(new SerializableConfiguration(spark.hadoopConfiguration()));
    storage = new Storage(spark.hadoopConfiguration());
    channel = new NativeChannel();
    channel.start(new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT));
    thread = new Thread(this);
    thread.start();
  }

  /** Returns the coordinator's exit status, or null if it is still running after 200 ms. */
  public Integer awaitStatus() throws InterruptedException {
    thread.join(200L);
    return thread.isAlive() ? null : Integer.valueOf(status);
  }

  public void interrupt() throws InterruptedException {
    channel.interrupt();
  }

  /** Stops the coordinator, and removes an output directory that it has not committed. */
  public void close() throws Exception {
    if (channel != null) channel.close();
    if (thread != null) thread.join();
    if (outputDirectory != null) storage.getFileSystem(outputDirectory).delete(outputDirectory, true);
  }

  public void run() {
    try {
      while (channel.readRequest()) serve();
      status = channel.waitForExit();
    } catch (Exception error) {
      status = 1;
    }
  }

  private void serve() {
    if (Character.isLowerCase(channel.kind)) {
      storage.serve(channel);
    } else if (channel.kind == 'A') {
      taskSplits.add(channel.bytes);
    } else {
      try {
        if (channel.kind == 'C') createOutputDirectory(channel.getPaths());
        if (channel.kind == 'X') respond(runStage(takeTaskSplits(), 0).values().collect());
        if (channel.kind == 'M') map((int) channel.first);
        if (channel.kind == 'R') reduce((int) channel.first);
        if (channel.kind == 'K') commit(Storage.toPath(channel.getPaths()[0]));
        channel.endResponse();
      } catch (Throwable error) {
        Throwable cause = error.getCause() == null ? error : error.getCause();
        channel.sendError(cause.getMessage() == null ? cause.toString() : cause.getMessage().split("\n")[0]);
      }
    }
  }

  private JavaRDD takeTaskSplits() {
    List taken = taskSplits;
    taskSplits = new ArrayList();
    return spark.parallelize(taken, taken.size());
  }

  private JavaPairRDD runStage(JavaRDD input, int resultPartition) {
    return input.mapPartitionsToPair(new StageFunction(configuration, spark.broadcast(channel.bytes), resultPartition));
  }

  private void map(int tasks) {
    if (shuffled != null) shuffled.rdd().cleanShuffleDependencies(false);
    shuffled = runStage(takeTaskSplits(), tasks).partitionBy(new HashPartitioner(tasks + 1)).values();
    respond(shuffled.collectPartitions(new int[] {tasks})[0]);
  }

  private void reduce(int tasks) {
    int[] partitions = new int[tasks];
    for (int i = 0; i < tasks; i++) partitions[i] = i;
    for (List result : runStage(shuffled, 0).values().collectPartitions(partitions)) respond(result);
  }

  private void respond(List results) {
    for (Object result : results) channel.respond((byte[]) result);
  }

  private void createOutputDirectory(String[] names) throws IOException {
    Path directory = Storage.toPath(names[0]);
    FileSystem fileSystem = storage.getFileSystem(directory);
    if (fileSystem.exists(directory)) throw new IOException(names[0] + ": the directory already exists");
    if (!fileSystem.mkdirs(Storage.toPath(names[1]))) throw new IOException(names[0] + ": cannot make it");
    outputDirectory = directory;
  }

  private void commit(Path staging) throws IOException {
    storage.getFileSystem(staging).delete(staging, true);
    storage.getFileSystem(outputDirectory).create(new Path(outputDirectory, "_SUCCESS")).close();
    outputDirectory = null;
  }
}
