package tenon;

import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import org.apache.spark.SparkConf;
import org.apache.spark.util.Utils;

/**
 * A native tenon process and its RPC pipes. The protocol is described in host/engine/cluster/jvm_channel.hpp.
 *
 * <p>These classes are compiled by Janino, which has no lambdas and ignores generics.
 */
final class NativeChannel {
  final File tempDirectory;
  char kind;
  long first;
  long second;
  byte[] bytes;

  private Process process;
  private DataInputStream requests;
  private OutputStream responses;

  NativeChannel() throws IOException {
    tempDirectory = Files.createTempDirectory(new File(Utils.getLocalDir(new SparkConf())).toPath(), "tenon").toFile();
  }

  void start(ProcessBuilder builder) throws IOException {
    builder.environment().put("TMPDIR", tempDirectory.getPath());
    process = builder.start();
    requests = new DataInputStream(process.getInputStream());
    responses = new BufferedOutputStream(process.getOutputStream());
  }

  /** Reads the next request. Returns false once the process has exited. */
  boolean readRequest() throws IOException {
    ByteBuffer header = ByteBuffer.allocate(21).order(ByteOrder.LITTLE_ENDIAN);
    try {
      requests.readFully(header.array());
      kind = (char) header.get();
      first = header.getLong();
      second = header.getLong();
      bytes = new byte[header.getInt()];
      requests.readFully(bytes);
      return true;
    } catch (EOFException end) {
      return false;
    }
  }

  String[] getPaths() {
    return new String(bytes, StandardCharsets.UTF_8).split("\0");
  }

  void respond(byte[] part) {
    send(part.length, part);
  }

  void respond(String part) {
    respond(part.getBytes(StandardCharsets.UTF_8));
  }

  void endResponse() {
    send(-1, new byte[0]);
  }

  void sendError(String cause) {
    send(-2, new byte[0]);
    respond(cause);
  }

  int waitForExit() throws InterruptedException {
    return process.waitFor();
  }

  /** Sends SIGTERM and waits, so that the process can report the interruption. */
  void interrupt() throws InterruptedException {
    process.toHandle().destroy();
    process.waitFor();
  }

  void close() {
    if (process != null) process.destroyForcibly();
    Utils.deleteRecursively(tempDirectory);
  }

  private void send(int size, byte[] part) {
    try {
      responses.write(ByteBuffer.allocate(4).order(ByteOrder.LITTLE_ENDIAN).putInt(size).array());
      responses.write(part);
      responses.flush();
    } catch (IOException error) {
      // The process has exited. `readRequest` returns false next, and the caller reports its status and message.
    }
  }
}
