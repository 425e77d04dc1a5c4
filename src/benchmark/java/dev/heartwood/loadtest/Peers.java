package dev.heartwood.loadtest;

record Peers(Database database, StoredVectors vectors, Mem0 mem0) {
    SqlHybrid hybrid(String name) {
        return new SqlHybrid(database, vectors, name);
    }
}
