/* Saving and loading. Its arguments are the committed column, and a folder for samples that seed the fuzzer. */
#include "kinds.h"

static void *filled(const kind *k, size_t updates) {
    void *object;
    OK(k->create(NULL, &object));
    for (size_t i = 0; i < updates; i++) OK(k->update(object, random_below(40)));
    return object;
}

static saved sample(const kind *k, size_t updates) {
    void *object = filled(k, updates);
    saved s = save(k, object);
    k->destroy(object);
    return s;
}

static void a_loaded_object_goes_on_as_the_saved_one_does(const kind *k) {
    for (size_t updates = 0; updates < 2000; updates += 1 + updates / 2) {
        void *original = filled(k, updates), *loaded;
        saved s = save(k, original);
        OK(k->load(s.bytes, s.size, NULL, &loaded, NULL));
        CHECK(are_equal(s, save(k, loaded)));
        for (int turn = 0; turn < 100; turn++) {
            uint32_t token = random_below(50);
            double expected, answer;
            OK(k->ask(original, token, &expected));
            OK(k->ask(loaded, token, &answer));
            CHECK(answer == expected);
            OK(k->update(original, token));
            OK(k->update(loaded, token));
        }
        CHECK(are_equal(save(k, original), save(k, loaded)));
        k->destroy(original);
        k->destroy(loaded);
    }
}

static void a_small_buffer_is_refused_and_not_overrun(const kind *k) {
    void *object = filled(k, 20);
    size_t needed, size;
    OK(k->save(object, NULL, 0, &needed));
    for (size_t capacity = 1; capacity < needed; capacity++) {
        void *bytes = malloc(capacity);
        CHECK(k->save(object, bytes, capacity, &size) == PB_INVALID_ARGUMENT && size == needed);
        free(bytes);
    }
    k->destroy(object);
}

static void every_cut_every_flipped_bit_and_every_other_kind_is_refused(const kind *k) {
    saved s = sample(k, 20);
    const char *reason;
    for (size_t size = 0; size < s.size; size++) {
        saved cut = {memcpy(malloc(size + !size), s.bytes, size), size};
        CHECK(load_untrusted(k, cut, &reason) == PB_BAD_FORMAT && strstr(reason, size ? "cut short" : "empty"));
        repair_frame(k, cut);
        CHECK(load_untrusted(k, cut, &reason) == PB_BAD_FORMAT);
        free(cut.bytes);
    }
    for (size_t bit = 0; bit < 8 * s.size; bit++) {
        s.bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
        CHECK(load_untrusted(k, s, &reason) == PB_BAD_FORMAT);
        s.bytes[bit / 8] ^= (uint8_t)(1 << bit % 8);
    }
    for (const kind *other = kinds; other < kinds + KINDS; other++)
        CHECK(other == k || (load_untrusted(other, s, &reason) == PB_BAD_FORMAT && strstr(reason, k->name)));
    free(s.bytes);
}

/* Each word in turn becomes a number at an edge, or a copy of a word near it, which makes duplicates. */
static void a_body_altered_under_a_good_checksum_is_refused_or_sound(const kind *k) {
    static const uint8_t edges[][4] = {{0}, {1}, {2}, {65}, {0, 0, 1}, {0, 0, 0xf0, 0x7f}, {255, 255, 255, 255}};
    enum {
        EDGES = sizeof edges / sizeof *edges,
        NEAR = 6
    };
    saved s = sample(k, 30), altered = {malloc(s.size), s.size};
    size_t refused = 0;
    for (size_t at = 24; at < s.size - 4; at += 4) {
        for (size_t choice = 0; choice < EDGES + NEAR; choice++) {
            memcpy(altered.bytes, s.bytes, s.size);
            memcpy(altered.bytes + at, choice < EDGES ? edges[choice] : s.bytes + at - 4 * (choice - EDGES + 1), 4);
            repair_frame(k, altered);
            refused += load_untrusted(k, altered, &(const char *){NULL}) == PB_BAD_FORMAT;
        }
    }
    CHECK(refused > 0);
    free(s.bytes);
    free(altered.bytes);
}

/* tests/memory/test_saving.py holds Python to the same file and the same answers. */
static void this_machine_saves_and_loads_the_committed_column(const char *path) {
    enum {
        STEPS = 300,
        ROOM = 1 << 16
    };
    FILE *file = fopen(path, "rb");
    CHECK(file);
    saved committed = {malloc(ROOM), 0};
    committed.size = fread(committed.bytes, 1, ROOM, file);
    fclose(file);

    uint32_t stream[STEPS];
    pb_column *built, *loaded;
    OK(pb_column_create(&(pb_column_options){{7, 2, 3, 200, 16}, 2, 8}, NULL, &built));
    for (uint32_t i = 0; i < STEPS; i++) stream[i] = pb_hash_u32(i, 0) % 30;
    OK(pb_column_extend(built, stream, STEPS));
    OK(pb_column_load(committed.bytes, committed.size, NULL, &loaded, NULL));
    CHECK(are_equal(committed, save(&kinds[0], built)));

    pb_place place;
    size_t count;
    OK(pb_column_localize(loaded, stream + 242, 8, &place, 1, &count));
    CHECK(count == 1 && place.last_seen == 250 && place.score == 1);
    pb_column_options options = pb_column_get_options(loaded);
    CHECK(options.path.seed == 7 && options.path.height == 16 && options.k == 2 && options.max_locations == 8);
    pb_column_destroy(built);
    pb_column_destroy(loaded);
}

static void write_sample(const kind *k, const char *folder) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s", folder, k->name);
    saved s = sample(k, 25);
    FILE *file = fopen(path, "wb");
    CHECK(file && fwrite(s.bytes, 1, s.size, file) == s.size && !fclose(file));
    free(s.bytes);
}

int main(int count, char **arguments) {
    CHECK(count == 3);
    this_machine_saves_and_loads_the_committed_column(arguments[1]);
    for (const kind *k = kinds; k < kinds + KINDS; k++) {
        write_sample(k, arguments[2]);
        a_loaded_object_goes_on_as_the_saved_one_does(k);
        a_small_buffer_is_refused_and_not_overrun(k);
        every_cut_every_flipped_bit_and_every_other_kind_is_refused(k);
        a_body_altered_under_a_good_checksum_is_refused_or_sound(k);
    }
    return 0;
}
