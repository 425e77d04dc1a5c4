package dev.heartwood.rest.v2;

import dev.heartwood.access.Verb;
import dev.heartwood.idempotency.IdempotencyKey;
import dev.heartwood.memory.Admission;
import dev.heartwood.memory.ArtifactId;
import dev.heartwood.memory.Memory;
import dev.heartwood.problem.Outcome;
import dev.heartwood.rest.Endpoint;
import dev.heartwood.rest.Needs;
import dev.heartwood.rest.Status;
import dev.heartwood.store.Page;
import dev.heartwood.vocabulary.Authoring;
import dev.heartwood.vocabulary.Lookups;
import dev.heartwood.vocabulary.Mapping;
import dev.heartwood.vocabulary.NewMapping;
import dev.heartwood.vocabulary.NewTerm;
import dev.heartwood.vocabulary.NewVocabulary;
import dev.heartwood.vocabulary.Releases;
import dev.heartwood.vocabulary.Term;
import dev.heartwood.vocabulary.Vocabularies;
import dev.heartwood.vocabulary.Vocabulary;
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
import java.util.List;
import java.util.Optional;
import org.eclipse.microprofile.openapi.annotations.Operation;
import org.eclipse.microprofile.openapi.annotations.tags.Tag;

@Path("/v2/vocabularies")
@Tag(name = "Lab ring: vocabularies")
@Consumes(MediaType.APPLICATION_JSON)
@Produces(MediaType.APPLICATION_JSON)
@ApplicationScoped
public class VocabulariesResource extends Endpoint {
    @Inject
    private Vocabularies vocabularies;

    @Inject
    private Authoring authoring;

    @Inject
    private Lookups lookups;

    @Inject
    private Releases releases;

    @POST
    @Needs(Verb.ADMINISTER)
    @Status(201)
    @Operation(summary = "Create a vocabulary, as a new workarea")
    public Vocabulary createVocabulary(
            @HeaderParam(IDEMPOTENCY_KEY) Optional<IdempotencyKey> key, NewVocabulary request) {
        return unwrap(vocabularies.create(caller(), request, key));
    }

    @GET
    @Needs(Verb.READ)
    @Operation(summary = "List the vocabularies that the caller may read")
    public Page<Vocabulary> listVocabularies(
            @QueryParam("limit") Optional<Integer> limit, @QueryParam("cursor") Optional<String> cursor) {
        return vocabularies.list(caller(), paging(limit, cursor));
    }

    @GET
    @Path("suggest")
    @Needs(Verb.READ)
    @Operation(summary = "Find terms by label or synonym")
    public Lookups.Suggestions suggestTerms(
            @QueryParam("q") Optional<String> query,
            @QueryParam("vocabulary") Optional<String> vocabulary,
            @QueryParam("limit") Optional<Integer> limit) {
        return lookups.suggest(caller(), query.orElse(""), vocabulary, limit);
    }

    @POST
    @Path("{vocabulary}/terms")
    @Needs(Verb.SUBMIT)
    @Status(202)
    @Operation(summary = "Submit a term, or a new version of one")
    public Memory submitTerm(@PathParam("vocabulary") String vocabulary, NewTerm term) {
        return authoring
                .terms(caller(), vocabulary, List.of(new Outcome.Done<>(term)))
                .get(0)
                .orThrow()
                .memory();
    }

    @POST
    @Path("{vocabulary}/terms:batch")
    @Needs(Verb.SUBMIT)
    @Operation(summary = "Submit up to 1,000 terms, broader ones first")
    public VocabularyBatch.VocabularyResults submitTerms(
            @PathParam("vocabulary") String vocabulary, VocabularyBatch batch) {
        return results(authoring.terms(caller(), vocabulary, batch.read(NewTerm.class)));
    }

    @GET
    @Path("{vocabulary}/terms")
    @Needs(Verb.READ)
    @Operation(summary = "List the served terms, or those of a release")
    public Page<Term> listTerms(
            @PathParam("vocabulary") String vocabulary,
            @QueryParam("release_id") Optional<ArtifactId> release,
            @QueryParam("limit") Optional<Integer> limit,
            @QueryParam("cursor") Optional<String> cursor) {
        return lookups.terms(caller(), vocabulary, release, paging(limit, cursor));
    }

    @GET
    @Path("{vocabulary}/terms/{term}")
    @Needs(Verb.READ)
    @Operation(summary = "Read a term")
    public Term getTerm(@PathParam("vocabulary") String vocabulary, @PathParam("term") String term) {
        return lookups.term(caller(), vocabulary, term);
    }

    @GET
    @Path("{vocabulary}/hierarchy")
    @Needs(Verb.READ)
    @Operation(summary = "A term's ancestors and children, or the topmost terms")
    public Lookups.Hierarchy getHierarchy(
            @PathParam("vocabulary") String vocabulary, @QueryParam("term") Optional<String> term) {
        return lookups.hierarchy(caller(), vocabulary, term);
    }

    @POST
    @Path("{vocabulary}/mappings")
    @Needs(Verb.SUBMIT)
    @Status(202)
    @Operation(summary = "Submit a mapping")
    public Memory submitMapping(@PathParam("vocabulary") String vocabulary, NewMapping mapping) {
        return authoring
                .mappings(caller(), vocabulary, List.of(new Outcome.Done<>(mapping)))
                .get(0)
                .orThrow()
                .memory();
    }

    @POST
    @Path("{vocabulary}/mappings:batch")
    @Needs(Verb.SUBMIT)
    @Operation(summary = "Submit up to 1,000 mappings")
    public VocabularyBatch.VocabularyResults submitMappings(
            @PathParam("vocabulary") String vocabulary, VocabularyBatch batch) {
        return results(authoring.mappings(caller(), vocabulary, batch.read(NewMapping.class)));
    }

    @GET
    @Path("{vocabulary}/mappings")
    @Needs(Verb.READ)
    @Operation(summary = "List the served mappings, or those of a release")
    public Page<Mapping> listMappings(
            @PathParam("vocabulary") String vocabulary,
            @QueryParam("term") Optional<String> term,
            @QueryParam("release_id") Optional<ArtifactId> release,
            @QueryParam("limit") Optional<Integer> limit,
            @QueryParam("cursor") Optional<String> cursor) {
        return lookups.mappings(caller(), vocabulary, term, release, paging(limit, cursor));
    }

    @POST
    @Path("{vocabulary}/releases")
    @Needs(Verb.SUBMIT)
    @Status(202)
    @Operation(summary = "Submit a release of what is served now, to be reviewed as a diff")
    public Memory submitRelease(@PathParam("vocabulary") String vocabulary, Releases.NewRelease request) {
        return releases.submit(caller(), vocabulary, request);
    }

    @GET
    @Path("{vocabulary}/releases")
    @Needs(Verb.READ)
    @Operation(summary = "List the releases, newest first")
    public Page<Memory> listReleases(
            @PathParam("vocabulary") String vocabulary,
            @QueryParam("limit") Optional<Integer> limit,
            @QueryParam("cursor") Optional<String> cursor) {
        return releases.list(caller(), vocabulary, paging(limit, cursor));
    }

    private VocabularyBatch.VocabularyResults results(List<Outcome<Admission.Ensured>> outcomes) {
        return new VocabularyBatch.VocabularyResults(outcomes.stream()
                .map(outcome -> outcome.fold(
                        done -> new VocabularyBatch.VocabularyResult(
                                Optional.of(done.memory().artifactId()), done.changed(), Optional.empty()),
                        problem -> new VocabularyBatch.VocabularyResult(
                                Optional.empty(), false, Optional.of(inThisRequest(problem)))))
                .toList());
    }
}
