package dev.heartwood.rest.v2;

import dev.heartwood.access.Verb;
import dev.heartwood.diagnosis.Doctor;
import dev.heartwood.rest.Endpoint;
import dev.heartwood.rest.Needs;
import dev.heartwood.settings.SettingsChange;
import dev.heartwood.settings.SettingsView;
import dev.heartwood.settings.TenantSettings;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;

@Path("/v2")
@Tag(name = "Lab ring: settings")
@Consumes(MediaType.APPLICATION_JSON)
@Produces(MediaType.APPLICATION_JSON)
@ApplicationScoped
public class SettingsResource extends Endpoint {
    @Inject
    private TenantSettings settings;

    @Inject
    private Doctor doctor;

    @GET
    @Path("settings")
    @Needs(Verb.ADMINISTER)
    @Operation(summary = "Read the tenant's settings")
    public SettingsView getSettings() {
        return settings.get(caller());
    }

    @POST
    @Path("settings/validate")
    @Needs(Verb.ADMINISTER)
    @Operation(summary = "Show what applying would do, and change nothing")
    public SettingsView validateSettings(SettingsChange change) {
        return settings.apply(caller(), change, true);
    }

    @POST
    @Path("settings/apply")
    @Needs(Verb.ADMINISTER)
    @Operation(summary = "Change settings, all or nothing")
    public SettingsView applySettings(SettingsChange change) {
        return settings.apply(caller(), change, false);
    }

    @GET
    @Path("diagnosis")
    @Needs(Verb.ADMINISTER)
    @Operation(summary = "What is stuck in the caller's subtree, and what would free it")
    public Doctor.Diagnosis diagnose() {
        return doctor.examine(caller());
    }
}
