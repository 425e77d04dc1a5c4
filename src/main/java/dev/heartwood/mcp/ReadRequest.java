package dev.heartwood.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.heartwood.http.BlockingInput;
import dev.heartwood.tool.Call;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.io.ByteArrayInputStream;

/** A request whose body has been read and checked already, as the SDK's servlet expects to find it. */
final class ReadRequest extends HttpServletRequestWrapper {
    static final String PATH = "/mcp";

    final Call call;
    private final ByteArrayInputStream body;

    ReadRequest(HttpServletRequest request, Call call, byte[] body) {
        super(request);
        this.call = call;
        this.body = new ByteArrayInputStream(body);
    }

    @Override
    public String getRequestURI() {
        return PATH;
    }

    @Override
    public String getCharacterEncoding() {
        return UTF_8.name();
    }

    @Override
    public ServletInputStream getInputStream() {
        return new BlockingInput() {
            @Override
            public int read(byte[] buffer, int offset, int length) {
                return body.read(buffer, offset, length);
            }

            @Override
            public boolean isFinished() {
                return body.available() == 0;
            }
        };
    }
}
