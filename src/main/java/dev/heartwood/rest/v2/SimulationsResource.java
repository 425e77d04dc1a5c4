package dev.heartwood.rest.v2;

import dev.heartwood.access.Removal;
import dev.heartwood.access.Verb;
import dev.heartwood.idempotency.IdempotencyKey;
import dev.heartwood.memory.SimulationId;
import dev.heartwood.rest.Endpoint;
import dev.heartwood.rest.Needs;
import dev.heartwood.rest.Status;
import dev.heartwood.simulation.AudienceChange;
import dev.heartwood.simulation.NewSimulation;
import dev.heartwood.simulation.Simulation;
import dev.heartwood.simulation.Simulations;
import dev.heartwood.store.Page;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.MediaType;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;

@Path("/v2/simulations")
@Tag(name = "Lab ring: simulations")
@Consumes(MediaType.APPLICATION_JSON)
@Produces(MediaType.APPLICATION_JSON)
@ApplicationScoped
public class SimulationsResource extends Endpoint {
    @Inject
    private Simulations simulations;

    @POST
    @Needs(Verb.ADMINISTER)
    @Status(201)
    @Operation(summary = "Start a simulation")
    public Simulation startSimulation(
            @HeaderParam(IDEMPOTENCY_KEY) Optional<IdempotencyKey> key, NewSimulation request) {
        return unwrap(simulations.start(caller(), request, key));
    }

    @GET
    @Needs(Verb.READ)
    @Operation(summary = "List the simulations that the caller manages or is in")
    public Page<Simulation> listSimulations(
            @QueryParam("limit") Optional<Integer> limit, @QueryParam("cursor") Optional<String> cursor) {
        return simulations.list(caller(), paging(limit, cursor));
    }

    @POST
    @Path("{simulation_id}/audience")
    @Needs(Verb.ADMINISTER)
    @Operation(summary = "Change who sees a simulation")
    public Simulation changeAudience(@PathParam("simulation_id") SimulationId id, AudienceChange change) {
        return simulations.changeAudience(caller(), id, change);
    }

    @POST
    @Path("{simulation_id}/end")
    @Needs(Verb.ADMINISTER)
    @Operation(summary = "End a simulation, and demote all of it")
    public Simulations.Ended endSimulation(@PathParam("simulation_id") SimulationId id, Removal removal) {
        return simulations.end(caller(), id, removal);
    }
}
