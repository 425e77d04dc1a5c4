package dev.heartwood.rest;

import dev.heartwood.rest.v1.AttachmentsResource;
import dev.heartwood.rest.v1.MemoriesResource;
import dev.heartwood.rest.v2.AuditResource;
import dev.heartwood.rest.v2.BansResource;
import dev.heartwood.rest.v2.BindingsResource;
import dev.heartwood.rest.v2.ClaimsResource;
import dev.heartwood.rest.v2.DatasetsResource;
import dev.heartwood.rest.v2.ErasureResource;
import dev.heartwood.rest.v2.IssuersResource;
import dev.heartwood.rest.v2.KeysResource;
import dev.heartwood.rest.v2.ObservationsResource;
import dev.heartwood.rest.v2.OverviewResource;
import dev.heartwood.rest.v2.ProposalsResource;
import dev.heartwood.rest.v2.ReviewResource;
import dev.heartwood.rest.v2.SamplesResource;
import dev.heartwood.rest.v2.SettingsResource;
import dev.heartwood.rest.v2.SimulationsResource;
import dev.heartwood.rest.v2.TenantsResource;
import dev.heartwood.rest.v2.VocabulariesResource;
import dev.heartwood.rest.v2.WorkareasResource;
import jakarta.ws.rs.ApplicationPath;
import jakarta.ws.rs.core.Application;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

@ApplicationPath("/")
public class RestApplication extends Application {
    public static final List<Class<?>> RESOURCES = List.of(
            HealthResource.class,
            MemoriesResource.class,
            AttachmentsResource.class,
            SimulationsResource.class,
            VocabulariesResource.class,
            DatasetsResource.class,
            BansResource.class,
            BindingsResource.class,
            IssuersResource.class,
            ClaimsResource.class,
            ProposalsResource.class,
            ErasureResource.class,
            AuditResource.class,
            SettingsResource.class,
            TenantsResource.class,
            WorkareasResource.class,
            KeysResource.class,
            ReviewResource.class,
            OverviewResource.class,
            ObservationsResource.class,
            SamplesResource.class);

    @Override
    public Set<Class<?>> getClasses() {
        Set<Class<?>> classes = new HashSet<>(RESOURCES);
        classes.addAll(
                List.of(Doorway.class, ParameterBinding.class, BodyBinding.class, Answers.class, ProblemMapper.class));
        return classes;
    }

    /** Jersey would otherwise publish a second description of the API, and compete for the JSON bodies. */
    @Override
    public Map<String, Object> getProperties() {
        return Map.of(
                "jersey.config.server.wadl.disableWadl",
                true,
                "jersey.config.server.disableAutoDiscovery",
                true,
                "jersey.config.server.disableMoxyJson",
                true);
    }
}
