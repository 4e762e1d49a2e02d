package tenon;

import java.util.Iterator;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.function.PairFlatMapFunction;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.SerializableConfiguration;

/** The function that Spark sends to the executors for one stage. It starts a Task for each partition. */
public final class StageFunction implements PairFlatMapFunction {
  private static final long serialVersionUID = 1L;

  private final Broadcast configuration;
  private final Broadcast descriptor;
  private final int resultPartition;

  StageFunction(Broadcast configuration, Broadcast descriptor, int resultPartition) {
    this.configuration = configuration;
    this.descriptor = descriptor;
    this.resultPartition = resultPartition;
  }

  public Iterator call(Object input) throws Exception {
    SerializableConfiguration hadoop = (SerializableConfiguration) configuration.value();
    Task task = new Task(hadoop.value(), (byte[]) descriptor.value(), (Iterator) input, resultPartition);
    task.start(TaskContext.get());
    return task;
  }
}
