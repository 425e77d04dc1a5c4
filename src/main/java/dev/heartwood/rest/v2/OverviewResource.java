package dev.heartwood.rest.v2;

import dev.heartwood.access.Verb;
import dev.heartwood.overview.Overview;
import dev.heartwood.overview.Overviews;
import dev.heartwood.rest.Endpoint;
import dev.heartwood.rest.Needs;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;

@Path("/v2/overview")
@Tag(name = "Lab ring: review")
@Consumes(MediaType.APPLICATION_JSON)
@Produces(MediaType.APPLICATION_JSON)
@ApplicationScoped
public class OverviewResource extends Endpoint {
    @Inject
    private Overviews overviews;

    @GET
    @Needs(Verb.READ)
    @Operation(summary = "What awaits the caller, and the last two weeks")
    public Overview getOverview() {
        return overviews.of(caller());
    }
}
