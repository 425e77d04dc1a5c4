package dev.heartwood.tenant;

import dev.heartwood.problem.Require;

public record NewTenant(String name) {
    public NewTenant {
        name = Require.name("name", name);
    }
}
