package arenasdk;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.EOFException;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;

/** The wire. It takes stdout, so that nothing else in the process writes to it. */
final class Link {
  static final PrintStream STDERR = open(FileDescriptor.err);
  private static final PrintStream WIRE = open(FileDescriptor.out);
  private static final BufferedReader INPUT =
      new BufferedReader(new InputStreamReader(new FileInputStream(FileDescriptor.in), UTF_8));

  static {
    System.setOut(System.err);
  }

  private Link() {}

  static String readLine() throws IOException {
    String line = INPUT.readLine();
    if (line == null) {
      throw new EOFException();
    }
    return line;
  }

  /** Waits for more input, or for the arena to hang up. */
  static boolean atEnd() {
    try {
      INPUT.mark(1);
      boolean ended = INPUT.read() < 0;
      INPUT.reset();
      return ended;
    } catch (IOException hungUp) {
      return true;
    }
  }

  static void send(String line) {
    writeLine(WIRE, line);
  }

  /** One write, so that nothing can come between the line and its newline. */
  static void writeLine(PrintStream stream, String line) {
    byte[] bytes = line.concat("\n").getBytes(UTF_8);
    stream.write(bytes, 0, bytes.length);
  }

  private static PrintStream open(FileDescriptor descriptor) {
    return new PrintStream(new FileOutputStream(descriptor));
  }
}
