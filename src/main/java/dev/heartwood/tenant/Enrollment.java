package dev.heartwood.tenant;

import dev.heartwood.problem.Require;

public record Enrollment(String enrollmentToken) {
    public Enrollment {
        enrollmentToken = Require.text("enrollment_token", enrollmentToken, Require.KIB);
    }

    @Override
    public String toString() {
        return "Enrollment[hidden]";
    }
}
