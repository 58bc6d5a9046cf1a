#include "formats/scene_file/reader.h"

namespace formats::scene_file {
namespace {

Words keys_of(QueryType type) {
    const Words common{"name", "type", "time", "until"};
    if (type == QueryType::kInside) return joined(common, {"body", "point"});
    Words keys = joined(common, {"hits", "filter", "ignore", "triggers"});
    keys = joined(keys, type == QueryType::kRay ? Words{"origin"} : Words{"shape", "position", "rotation"});
    return type == QueryType::kOverlap ? keys : joined(keys, {"direction", "max_distance"});
}

void read_search(Reader& reader, const Field& field, SceneQuery& query) {
    field["hits"].read_choice(query.hits, {"closest", "any", "all"});
    if (field["filter"]) query.cast.filter.word = reader.filters.word(field["filter"]);
    if (field["ignore"]) query.body = reader.bodies.index(field["ignore"]);
    field["triggers"].read(query.cast.filter.triggers);
    if (query.type == QueryType::kRay) {
        query.cast.start.position = field["origin"].vector();
    } else {
        query.shape = reader.shapes.read(field["shape"]);
        query.cast.start = field.pose();
    }
    if (query.type != QueryType::kOverlap) query.cast.direction = to_float(field["direction"].direction());
    field["max_distance"].read(query.cast.max_distance);
}

}  // namespace

std::vector<SceneQuery> read_queries(Reader& reader, const std::vector<Field>& fields) {
    Names names("query");
    std::vector<SceneQuery> queries;
    for (const Field& field : fields) {
        SceneQuery query{
            .name = names.add_item(field), .where = field.path(), .ticks = read_ticks(reader.scene, field)};
        query.type = static_cast<QueryType>(field["type"].choice({"ray", "sweep", "overlap", "inside"}));
        field.allow(keys_of(query.type));
        if (query.type == QueryType::kInside) {
            query.body = reader.bodies.index(field["body"]);
            query.cast.start.position = field["point"].vector();
        } else {
            read_search(reader, field, query);
        }
        queries.push_back(std::move(query));
    }
    return queries;
}

}  // namespace formats::scene_file
