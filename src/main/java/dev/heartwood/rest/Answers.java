package dev.heartwood.rest;

import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerResponseContext;
import jakarta.ws.rs.container.ContainerResponseFilter;
import jakarta.ws.rs.container.ResourceInfo;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.Provider;
import java.lang.reflect.Method;

/** Lets resource methods return their bodies' own types, from which the OpenAPI document is made. */
@Provider
public class Answers implements ContainerResponseFilter {
    @Context
    private ResourceInfo resource;

    @Override
    public void filter(ContainerRequestContext request, ContainerResponseContext response) {
        Method operation = resource.getResourceMethod();
        if (response.getStatus() == Response.Status.OK.getStatusCode()
                && request.getProperty(Endpoint.EXISTING) == null
                && operation != null
                && operation.isAnnotationPresent(Status.class)) {
            response.setStatus(operation.getAnnotation(Status.class).value());
        }
        if (request.getProperty(Endpoint.REPLAY) != null) {
            response.getHeaders().putSingle(Endpoint.REPLAY, "true");
        }
    }
}
