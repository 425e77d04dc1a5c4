package dev.heartwood.rest;

import dev.heartwood.server.Node;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;

@Path("/")
@Tag(name = "Health")
@Produces(MediaType.APPLICATION_JSON)
@ApplicationScoped
public class HealthResource {
    @Inject
    private Node node;

    public record Health(String status) {}

    @GET
    @Path("healthz")
    @Operation(summary = "Whether the process answers")
    public Health healthz() {
        return new Health("ok");
    }

    @GET
    @Path("readyz")
    @Operation(summary = "Whether this node has built its indexes and reaches its database")
    public Health readyz() {
        node.requireReady();
        return new Health("ready");
    }
}
