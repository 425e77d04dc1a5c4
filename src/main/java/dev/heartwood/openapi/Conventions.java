package dev.heartwood.openapi;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;
import static org.eclipse.microprofile.openapi.OASFactory.createAPIResponse;
import static org.eclipse.microprofile.openapi.OASFactory.createAPIResponses;
import static org.eclipse.microprofile.openapi.OASFactory.createContent;
import static org.eclipse.microprofile.openapi.OASFactory.createHeader;
import static org.eclipse.microprofile.openapi.OASFactory.createMediaType;
import static org.eclipse.microprofile.openapi.OASFactory.createRequestBody;
import static org.eclipse.microprofile.openapi.OASFactory.createSchema;
import static org.eclipse.microprofile.openapi.OASFactory.createSecurityRequirement;
import static org.eclipse.microprofile.openapi.OASFactory.createSecurityScheme;

import dev.heartwood.dataset.Datasets;
import dev.heartwood.http.Replies;
import dev.heartwood.problem.Problem;
import dev.heartwood.rest.Endpoint;
import dev.heartwood.rest.RestApplication;
import dev.heartwood.rest.Status;
import dev.heartwood.security.Authentication;
import dev.heartwood.sso.Entrance;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.io.InputStream;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.microprofile.openapi.OASFilter;
import org.eclipse.microprofile.openapi.models.OpenAPI;
import org.eclipse.microprofile.openapi.models.Operation;
import org.eclipse.microprofile.openapi.models.media.Content;
import org.eclipse.microprofile.openapi.models.media.Schema;
import org.eclipse.microprofile.openapi.models.parameters.Parameter;
import org.eclipse.microprofile.openapi.models.responses.APIResponse;
import org.eclipse.microprofile.openapi.models.security.SecurityScheme;

/** Adds what all operations have in common, and SmallRye cannot see: keys, statuses, replays and problems. */
public class Conventions implements OASFilter {
    private static final String KEY = "key";
    private static final Map<String, String> PARAMETERS = Map.of(
            Endpoint.WORKAREA,
            "The target workarea, within the key's grants. Defaults to the key's default workarea.",
            Endpoint.IDEMPOTENCY_KEY,
            "Repeating a request with the same key, within 24 hours, returns the first answer.",
            "limit",
            "From 1 to 200; 50 if omitted.",
            "cursor",
            "The `next_cursor` of the page before.",
            "wait",
            "Seconds to wait for an event if there is none: from 0 to 60.",
            "depth",
            "From 0 to 10; 3 if omitted.",
            "n",
            "From 0 to 1,000.",
            "include_private",
            "Whether to list private workareas too.",
            "tag",
            "Repeatable. A memory must have every tag given.");

    @Override
    public void filterOpenAPI(OpenAPI document) {
        Map<String, Method> methods = RestApplication.RESOURCES.stream()
                .flatMap(resource -> Arrays.stream(resource.getDeclaredMethods()))
                .filter(method -> Stream.of(GET.class, POST.class, PUT.class).anyMatch(method::isAnnotationPresent))
                .collect(toMap(Method::getName, method -> method));
        Schemas schemas = new Schemas(document.getComponents());
        for (Method method : methods.values()) {
            schemas.mendAnswer(method.getGenericReturnType());
        }
        schemas.mendAnswer(Problem.class);
        schemas.mendAnswer(Datasets.RowsWanted.class);
        for (Method method : methods.values()) {
            body(method).ifPresent(schemas::mendRequest);
        }
        schemas.addComposites();
        document.getComponents()
                .addSecurityScheme(
                        KEY,
                        createSecurityScheme()
                                .type(SecurityScheme.Type.HTTP)
                                .scheme("bearer")
                                .description(
                                        "A key, or an access token from a trusted issuer. A person who belongs to several tenants names one in the header "
                                                + Entrance.TENANT_HEADER + "."));
        document.getPaths()
                .getPathItems()
                .forEach((path, item) -> item.getOperations()
                        .values()
                        .forEach(operation -> complete(
                                operation,
                                requireNonNull(methods.get(operation.getOperationId())),
                                Authentication.OPEN_PATHS.contains(path),
                                schemas)));
    }

    private static void complete(Operation operation, Method method, boolean open, Schemas schemas) {
        if (!open) {
            operation.addSecurityRequirement(createSecurityRequirement().addScheme(KEY));
        }
        List<Parameter> parameters = Objects.requireNonNullElse(operation.getParameters(), List.of());
        parameters.forEach(parameter -> parameter.setDescription(PARAMETERS.get(parameter.getName())));

        APIResponse success = operation.getResponses().getAPIResponse("200");
        if (parameters.stream().anyMatch(parameter -> parameter.getName().equals(Endpoint.IDEMPOTENCY_KEY))) {
            success.addHeader(
                    Endpoint.REPLAY,
                    createHeader()
                            .description("`true` if this is the answer to an earlier request.")
                            .schema(createSchema().addType(Schema.SchemaType.STRING)));
        }
        if (method.getReturnType() == Response.class) {
            success.setContent(bytes());
        }
        int status = method.isAnnotationPresent(Status.class)
                ? method.getAnnotation(Status.class).value()
                : 200;
        operation.setResponses(createAPIResponses()
                .addAPIResponse(
                        Integer.toString(status),
                        success.description(
                                Response.Status.fromStatusCode(status).getReasonPhrase()))
                .addAPIResponse(
                        "default",
                        createAPIResponse()
                                .description("A refusal or a failure")
                                .content(content(Replies.PROBLEM_JSON, "Problem"))));

        if (method.isAnnotationPresent(Status.class)
                && method.getAnnotation(Status.class).orExisting()) {
            operation
                    .getResponses()
                    .addAPIResponse(
                            "200", createAPIResponse().description("It existed").content(success.getContent()));
        }
        body(method)
                .ifPresent(type -> operation.setRequestBody(
                        type == InputStream.class
                                ? createRequestBody().required(true).content(bytes())
                                : createRequestBody()
                                        .required(schemas.needsAnything(type))
                                        .content(content(MediaType.APPLICATION_JSON, type.getSimpleName()))));
    }

    private static Content bytes() {
        return createContent()
                .addMediaType(
                        MediaType.APPLICATION_OCTET_STREAM,
                        createMediaType()
                                .schema(createSchema()
                                        .addType(Schema.SchemaType.STRING)
                                        .format("binary")));
    }

    private static Optional<Class<?>> body(Method method) {
        return Arrays.stream(method.getParameters())
                .filter(parameter -> parameter.getAnnotations().length == 0)
                .findFirst()
                .map(parameter -> parameter.getType());
    }

    private static Content content(String mediaType, String schema) {
        return createContent()
                .addMediaType(mediaType, createMediaType().schema(createSchema().ref(schema)));
    }
}
