package dev.heartwood.launcher;

import dev.heartwood.client.LocalFailure;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.ServerSocket;

public final class Ports {
    static final String LOOPBACK = "127.0.0.1";

    private Ports() {}

    public static int free() throws IOException {
        return bind(0);
    }

    static void requireFree(int port) throws IOException {
        if (port < 1 || port > 65535) {
            throw new LocalFailure("--port must be between 1 and 65535.");
        }
        try {
            bind(port);
        } catch (BindException e) {
            throw new LocalFailure(
                    "Port " + port + " cannot be used (" + e.getMessage() + "). Choose another with --port.", e);
        }
    }

    @SuppressWarnings("AddressSelection") // a literal has one address
    private static int bind(int port) throws IOException {
        try (ServerSocket socket = new ServerSocket(port, 1, InetAddress.getByName(LOOPBACK))) {
            return socket.getLocalPort();
        }
    }
}
