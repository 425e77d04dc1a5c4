package dev.heartwood.audit;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.heartwood.access.KeyId;
import dev.heartwood.access.WorkareaId;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import org.eclipse.microprofile.openapi.annotations.enums.SchemaType;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "An event. Only an admin of the whole tenant sees `seq`, `key_id`, `facts` and `reason`.")
public record Happening(
        UUID eventId,
        Optional<Long> seq,
        String type,
        Instant at,
        String actor,
        UUID subjectId,
        @Schema(description = "Where its subject is now.") Optional<WorkareaId> workareaId,
        Optional<KeyId> keyId,

        @Schema(type = SchemaType.OBJECT, implementation = Object.class)
        Optional<ObjectNode> facts,

        Optional<String> reason) {}
