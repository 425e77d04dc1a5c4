package dev.heartwood.traffic;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.heartwood.problem.Require;
import jakarta.servlet.ServletOutputStream;
import jakarta.servlet.WriteListener;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.servlet.http.HttpServletResponseWrapper;
import java.io.IOException;
import java.io.PrintWriter;
import org.jspecify.annotations.Nullable;

/** A response whose client must keep taking it. */
final class PacedResponse extends HttpServletResponseWrapper {
    /** Payara waits for the client between writes, but closes the connection if one write overfills its queue. */
    private static final int WRITE_BYTES = 64 * Require.KIB;

    private final Pace pace;
    private @Nullable PrintWriter writer;

    PacedResponse(HttpServletResponse response, Pace pace) {
        super(response);
        this.pace = pace;
    }

    /** For the MCP SDK, which flushes what it prints. */
    @Override
    public PrintWriter getWriter() throws IOException {
        if (writer == null) {
            writer = new PrintWriter(getOutputStream(), false, UTF_8);
        }
        return writer;
    }

    @Override
    public ServletOutputStream getOutputStream() throws IOException {
        ServletOutputStream out = super.getOutputStream();
        return new ServletOutputStream() {
            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                for (int done = 0; done < length; done += WRITE_BYTES) {
                    int from = offset + done;
                    int count = Math.min(WRITE_BYTES, length - done);
                    pace.await(() -> {
                        out.write(bytes, from, count);
                        return count;
                    });
                }
            }

            @Override
            public void write(int one) throws IOException {
                write(new byte[] {(byte) one});
            }

            @Override
            public void flush() throws IOException {
                pace.await(() -> {
                    out.flush();
                    return 0;
                });
            }

            @Override
            public boolean isReady() {
                return true;
            }

            @Override
            public void setWriteListener(WriteListener listener) {
                throw new IllegalStateException("No servlet here is asynchronous");
            }
        };
    }
}
