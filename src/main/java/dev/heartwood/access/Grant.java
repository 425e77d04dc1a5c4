package dev.heartwood.access;

import dev.heartwood.problem.Require;
import java.util.List;
import org.eclipse.microprofile.openapi.annotations.media.Schema;

@Schema(description = "A role on a workarea and everything beneath it, less the `deny` subtrees.")
public record Grant(Role role, WorkareaId workareaId, List<WorkareaId> deny) {
    public Grant {
        deny = Require.atMost("deny", deny, 100);
    }

    public boolean covers(Place place) {
        return place.within(workareaId) && deny.stream().noneMatch(place::within);
    }
}
