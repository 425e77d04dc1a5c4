package dev.heartwood.cli;

import dev.heartwood.client.LocalFailure;
import java.io.IOException;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(name = "logout", description = "Forget the stored login, and have its issuer revoke it.")
final class LogoutCommand extends ClientCommand implements Callable<Integer> {
    @Override
    public Integer call() throws IOException {
        LoginFile file = new LoginFile(heartwood.folder());
        boolean revoked = false;
        try {
            revoked = file.read().filter(LogoutCommand::revoke).isPresent();
        } catch (LocalFailure failure) {
            terminal().note(String.valueOf(failure.getMessage()));
        }
        boolean deleted = file.delete();
        say(
                body().put("logged_out", deleted).put("revoked", revoked),
                deleted
                        ? "Logged out." + (revoked ? "" : " The issuer did not revoke the login; end it there too.")
                        : "You were not logged in.");
        return 0;
    }

    private static boolean revoke(Login login) {
        String refresh = login.refreshToken();
        return refresh != null && login.provider().revoke(refresh);
    }
}
