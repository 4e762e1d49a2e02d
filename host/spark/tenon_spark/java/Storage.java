package tenon;

import java.io.FileNotFoundException;
import java.io.IOException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IOUtils;

/** Serves the native process's file requests through Hadoop file systems. */
final class Storage {
  private final Configuration configuration;
  private Path openPath;
  private FSDataInputStream stream;

  Storage(Configuration configuration) {
    this.configuration = configuration;
  }

  /** A path without a scheme is local, as it is to tenon, whatever Hadoop's default is. */
  static Path toPath(String name) {
    return name.startsWith("/") ? new Path("file", null, name) : new Path(name);
  }

  /** Uses the raw file system for local paths, which writes no .crc files. */
  FileSystem getFileSystem(Path path) throws IOException {
    FileSystem system = path.getFileSystem(configuration);
    return system instanceof LocalFileSystem ? ((LocalFileSystem) system).getRawFileSystem() : system;
  }

  void serve(NativeChannel channel) {
    String[] names = channel.getPaths();
    try {
      Path path = toPath(names[0]);
      if (channel.kind == 's') sendStatus(path, channel);
      if (channel.kind == 'n') listDirectory(path, channel);
      if (channel.kind == 'r') channel.respond(read(path, channel.first, (int) channel.second));
      if (channel.kind == 'u') getFileSystem(toPath(names[1])).copyFromLocalFile(true, true, path, toPath(names[1]));
      if (channel.kind == 'm' && !getFileSystem(path).rename(path, toPath(names[1]))) {
        throw new IOException("cannot rename to it");
      }
      channel.endResponse();
    } catch (Exception error) {
      channel.sendError(names[names.length - 1] + ": " + error.getMessage());
    }
  }

  void close() {
    IOUtils.closeStream(stream);
    openPath = null;
  }

  private void sendStatus(Path path, NativeChannel channel) throws IOException {
    if (path.toUri().getPath().startsWith("/..")) return;
    try {
      FileStatus status = getFileSystem(path).getFileStatus(path);
      channel.respond(Long.toString(status.isDirectory() ? -1L : status.getLen()));
      channel.respond(Long.toString(status.getModificationTime()));
      channel.respond(getFileSystem(path).makeQualified(path).toString());
    } catch (FileNotFoundException notFound) {
      // An empty response means that the file does not exist.
    }
  }

  private void listDirectory(Path directory, NativeChannel channel) throws IOException {
    for (FileStatus status : getFileSystem(directory).listStatus(directory)) {
      channel.respond(status.getPath().getName());
    }
  }

  /** One stream stays open, because a task reads a file sequentially. */
  private byte[] read(Path path, long offset, int size) throws IOException {
    if (!path.equals(openPath)) {
      close();
      stream = getFileSystem(path).open(path);
      openPath = path;
    }
    byte[] bytes = new byte[size];
    if (size == 0) return bytes;
    stream.seek(offset);
    stream.readFully(bytes);
    return bytes;
  }
}
