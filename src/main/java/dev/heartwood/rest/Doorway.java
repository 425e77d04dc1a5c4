package dev.heartwood.rest;

import dev.heartwood.access.Access;
import dev.heartwood.attachment.NewUpload;
import dev.heartwood.json.Untrusted;
import dev.heartwood.problem.Refusal;
import dev.heartwood.security.Authenticated;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.security.enterprise.SecurityContext;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.ResourceInfo;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.ext.Provider;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Refuses what can be refused without reading the body. */
@Provider
@ApplicationScoped
public class Doorway implements ContainerRequestFilter {
    @Context
    private ResourceInfo resource;

    @Inject
    private SecurityContext security;

    @Override
    public void filter(ContainerRequestContext request) {
        Method operation = resource.getResourceMethod();
        if (operation.isAnnotationPresent(Needs.class)) {
            Access.require(
                    Authenticated.caller(security),
                    operation.getAnnotation(Needs.class).value());
        }
        String length = request.getHeaderString(HttpHeaders.CONTENT_LENGTH);
        long bytes = length == null ? 0 : Long.parseLong(length.strip());
        if (!operation.isAnnotationPresent(PUT.class) && bytes > Untrusted.BODY_BYTES) {
            throw Untrusted.bodyTooLarge();
        }
        if (bytes > NewUpload.MAX_BYTES) {
            throw Refusal.tooLarge("body", "64 MiB");
        }
        for (String header : List.of(Endpoint.WORKAREA, Endpoint.IDEMPOTENCY_KEY)) {
            requireOnce(header, request.getHeaders().getOrDefault(header, List.of()));
        }
        request.getUriInfo().getQueryParameters().forEach((name, values) -> requireKnown(operation, name, values));
    }

    /** A mistyped filter that was ignored would widen the answer in silence. */
    private static void requireKnown(Method operation, String name, List<String> values) {
        Map<String, Class<?>> known = new TreeMap<>();
        for (Parameter parameter : operation.getParameters()) {
            if (parameter.isAnnotationPresent(QueryParam.class)) {
                known.put(parameter.getAnnotation(QueryParam.class).value(), parameter.getType());
            }
        }
        if (!known.containsKey(name)) {
            throw Refusal.invalid(
                    Untrusted.printable(name),
                    "is not a query parameter of this route. "
                            + (known.isEmpty() ? "It takes none." : "Use: " + String.join(", ", known.keySet()) + "."));
        }
        if (known.get(name) != List.class) {
            requireOnce(name, values);
        }
    }

    private static void requireOnce(String name, List<String> values) {
        if (values.size() > 1) {
            throw Refusal.invalid(name, "must be given once.");
        }
    }
}
