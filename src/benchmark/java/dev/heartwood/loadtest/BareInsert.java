package dev.heartwood.loadtest;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.annotation.Resource;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import javax.sql.DataSource;

/** The least that a durable write can cost: one insert and its commit. It runs in a WAR of its own. */
public class BareInsert extends HttpServlet {
    @Resource(lookup = "java:app/jdbc/bare")
    transient DataSource pool;

    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response) throws IOException {
        String body = new String(request.getInputStream().readAllBytes(), UTF_8);
        try (Connection connection = pool.getConnection();
                PreparedStatement insert = connection.prepareStatement("insert into bare_insert (body) values (?)")) {
            insert.setString(1, body);
            insert.executeUpdate();
        } catch (SQLException e) {
            throw new IOException(e);
        }
        response.setStatus(HttpServletResponse.SC_ACCEPTED);
        response.setContentLength(2);
        response.getOutputStream().print("{}");
    }
}
