package dev.heartwood.loadtest;

import dev.heartwood.client.LocalFailure;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;

/** A PostgreSQL database on loopback, as its superuser. */
record Database(int port, String name, String password) {
    static final String USER = "postgres";

    Connection connect() throws SQLException {
        return DriverManager.getConnection("jdbc:postgresql://127.0.0.1:" + port + "/" + name, USER, password);
    }

    void execute(String... statements) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    long number(String query) {
        try (Connection connection = connect();
                Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(query)) {
            row.next();
            return row.getLong(1);
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    boolean has(String relation) {
        return number("select count(to_regclass('" + relation + "'))") > 0;
    }

    /** Does now what PostgreSQL would otherwise do in the middle of a measurement. */
    void settle() {
        execute("vacuum analyze", "checkpoint");
    }

    static LocalFailure failure(SQLException e) {
        return new LocalFailure("PostgreSQL refused: " + e.getMessage(), e);
    }
}
