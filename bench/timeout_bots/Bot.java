import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.management.ManagementFactory;

/** As bot.c, on the JVM. It makes garbage as it computes, so the collector's threads work too. */
public final class Bot {
    private static final BufferedReader INPUT = new BufferedReader(new InputStreamReader(System.in));
    static volatile Object garbage;

    private static boolean skipLines(int count) throws IOException {
        for (int i = 0; i < count; i++) {
            if (INPUT.readLine() == null) return false;
        }
        return true;
    }

    public static void main(String[] args) throws IOException {
        var clock = ManagementFactory.getThreadMXBean();
        long nanoseconds = Long.parseLong(args[0]) * 1_000_000;
        skipLines(13);
        System.out.println("soak");
        while (skipLines(4)) {
            long until = clock.getCurrentThreadCpuTime() + nanoseconds;
            while (clock.getCurrentThreadCpuTime() < until) garbage = new int[64];
            System.out.println();
        }
    }
}
