import heartwood.ApiClient;
import heartwood.ApiException;
import heartwood.api.ProviderRingApi;
import heartwood.model.Memory;
import heartwood.model.RecallRequest;
import heartwood.model.Submission;

/** Uses the client that generator.yaml makes. Needs HEARTWOOD_URL and HEARTWOOD_KEY. */
public class RememberAndRecall {
    public static void main(String[] arguments) throws ApiException {
        ApiClient client = new ApiClient();
        client.updateBaseUri(System.getenv("HEARTWOOD_URL"));
        client.setRequestInterceptor(request -> request.header("Authorization", "Bearer " + System.getenv("HEARTWOOD_KEY")));
        ProviderRingApi memories = new ProviderRingApi(client);

        // The nulls are the optional headers: an idempotency key, and a workarea other than the key's default.
        Memory held = memories.submitMemory(new Submission().text("Dogs may travel on deck."), null, null);
        System.out.println(held.getArtifactId() + " is " + held.getState());

        memories.recallMemories(new RecallRequest().query("Can I get my money back?"), null)
                .getHits()
                .forEach(hit -> System.out.println(hit.getMemory().getText()));
    }
}
