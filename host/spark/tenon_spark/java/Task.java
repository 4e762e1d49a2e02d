package tenon;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Iterator;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.TaskContext;
import org.apache.spark.resource.ResourceInformation;
import org.apache.spark.util.TaskCompletionListener;
import scala.Tuple2;

/** A native worker process on an executor, as an iterator over the (partition, block) pairs that it emits. */
final class Task implements Iterator, TaskCompletionListener {
  private final NativeChannel channel;
  private final File errorLog;
  private final Storage storage;
  private final byte[] descriptor;
  private final Iterator input;
  private final int resultPartition;
  private Tuple2 emitted;

  /** The task result is emitted to `resultPartition`. */
  Task(Configuration configuration, byte[] descriptor, Iterator input, int resultPartition) throws IOException {
    this.channel = new NativeChannel();
    this.errorLog = new File(channel.tempDirectory, "stderr");
    this.storage = new Storage(configuration);
    this.descriptor = descriptor;
    this.input = input;
    this.resultPartition = resultPartition;
  }

  void start(TaskContext context) throws IOException {
    context.addTaskCompletionListener((TaskCompletionListener) this);
    ResourceInformation gpu = (ResourceInformation) context.resourcesJMap().get("gpu");
    String[] command = {"tenon", "cluster", "task", "" + context.partitionId(), "" + context.cpus(),
        gpu == null ? "0" : "1", "" + context.attemptNumber()};
    ProcessBuilder builder = new ProcessBuilder(command).redirectError(errorLog);
    if (gpu != null) builder.environment().put("CUDA_VISIBLE_DEVICES", gpu.addresses()[0]);
    try {
      channel.start(builder);
    } catch (IOException error) {
      throw new IOException("an executor cannot start tenon, which must be on its path: " + error.getMessage());
    }
  }

  public boolean hasNext() {
    try {
      while (emitted == null && channel.readRequest()) serve();
      if (emitted != null) return true;
      int status = channel.waitForExit();
      if (status == 0) return false;
      String text = new String(Files.readAllBytes(errorLog.toPath()), StandardCharsets.UTF_8).trim();
      throw new IllegalStateException(
          text.isEmpty() ? "a task's tenon ended with status " + status : text.replaceFirst("^error: ", ""));
    } catch (IOException error) {
      throw new IllegalStateException(error.getMessage(), error);
    } catch (InterruptedException stop) {
      throw new IllegalStateException("interrupted", stop);
    }
  }

  public Object next() {
    hasNext();
    Tuple2 pair = emitted;
    emitted = null;
    return pair;
  }

  public void onTaskCompletion(TaskContext context) {
    storage.close();
    channel.close();
  }

  private void serve() {
    if (channel.kind == 'e') {
      emitted = new Tuple2(Integer.valueOf(channel.first < 0 ? resultPartition : (int) channel.first), channel.bytes);
    } else if (channel.kind == 'b') {
      channel.respond(descriptor);
      channel.endResponse();
    } else if (channel.kind == 'i') {
      while (input.hasNext()) channel.respond((byte[]) input.next());
      channel.endResponse();
    } else {
      storage.serve(channel);
    }
  }
}
