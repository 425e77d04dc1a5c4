package dev.heartwood.loadtest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.heartwood.client.Api;
import dev.heartwood.client.LocalFailure;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.Map;

/**
 * One kept-alive HTTP/1.1 connection on loopback. The client shares the cores with what it measures, and the JDK's own
 * costs enough CPU to hide the difference between two servers.
 */
final class Wire implements Closeable {
    private final int port;
    private final Socket socket;
    private final InputStream in;
    private final OutputStream out;

    /** {@code headers} are whole lines. */
    record Request(String method, String path, String headers, String body) {
        static Request post(String path, String key, String workarea, Object body) {
            return new Request(
                    "POST",
                    path,
                    headers(key, workarea),
                    Api.JSON.valueToTree(body).toString());
        }

        static Request tool(String name, String key, String workarea, Object arguments) {
            Request call = post(
                    "/mcp",
                    key,
                    workarea,
                    Map.of(
                            "jsonrpc",
                            "2.0",
                            "id",
                            1,
                            "method",
                            "tools/call",
                            "params",
                            Map.of("name", name, "arguments", arguments)));
            return new Request(
                    call.method,
                    call.path,
                    call.headers
                            + "Accept: application/json, text/event-stream\r\nMCP-Protocol-Version: 2025-11-25\r\n",
                    call.body);
        }

        static String headers(String key, String workarea) {
            return "Authorization: Bearer " + key + "\r\nX-OML-Workarea: " + workarea + "\r\n";
        }
    }

    Wire(int port) {
        this.port = port;
        try {
            socket = new Socket(InetAddress.getLoopbackAddress(), port);
            socket.setTcpNoDelay(true);
            socket.setSoTimeout((int) Duration.ofMinutes(10).toMillis());
            in = new BufferedInputStream(socket.getInputStream(), 1 << 16);
            out = new BufferedOutputStream(socket.getOutputStream(), 1 << 16);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns the whole body, with each byte as a character so that nothing is decoded. Anything but a 2xx is a failure. */
    String send(Request request) {
        byte[] body = request.body().getBytes(UTF_8);
        try {
            out.write((request.method() + " " + request.path() + " HTTP/1.1\r\nHost: 127.0.0.1:" + port
                            + "\r\nContent-Type: application/"
                            + (request.method().equals("PUT") ? "octet-stream" : "json") + "\r\nContent-Length: "
                            + body.length + "\r\n"
                            + request.headers() + "\r\n")
                    .getBytes(ISO_8859_1));
            out.write(body);
            out.flush();
            String status = line();
            String answer = headersAndBody();
            if (!status.startsWith("HTTP/1.1 2")) {
                throw new LocalFailure(request.method() + " " + request.path() + " got " + status + ": " + answer);
            }
            return answer;
        } catch (IOException e) {
            throw new UncheckedIOException(request.method() + " " + request.path() + " failed", e);
        }
    }

    static JsonNode json(String answer) {
        try {
            return Api.JSON.readTree(answer.getBytes(ISO_8859_1));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private String headersAndBody() throws IOException {
        int length = 0;
        boolean chunked = false;
        for (String header = line(); !header.isEmpty(); header = line()) {
            if (isNamed(header, "Content-Length:")) {
                length = Integer.parseInt(
                        header.substring(header.indexOf(':') + 1).strip());
            }
            chunked |= isNamed(header, "Transfer-Encoding:");
        }
        if (!chunked) {
            return read(length);
        }
        StringBuilder body = new StringBuilder();
        do {
            length = Integer.parseInt(line(), 16);
            body.append(read(length));
            line();
        } while (length > 0);
        return body.toString();
    }

    private static boolean isNamed(String header, String name) {
        return header.regionMatches(true, 0, name, 0, name.length());
    }

    private String read(int length) throws IOException {
        byte[] bytes = new byte[length];
        if (in.readNBytes(bytes, 0, length) < length) {
            throw new EOFException();
        }
        return new String(bytes, ISO_8859_1);
    }

    private String line() throws IOException {
        StringBuilder line = new StringBuilder();
        for (int next = in.read(); next != '\n'; next = in.read()) {
            if (next < 0) {
                throw new EOFException();
            }
            line.append((char) next);
        }
        return line.toString().stripTrailing();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
