//! What is known of the engine without a description of its classes.

fn lists(words: &str, word: &str) -> bool {
    words.split_ascii_whitespace().any(|listed| listed == word)
}

/// Whether the engine, the editor or a test runner calls a method of this name.
pub fn is_callback(name: &str) -> bool {
    name.strip_prefix('_').is_some_and(|name| {
        lists(
            "init static_init ready enter_tree exit_tree process physics_process notification input unhandled_input
            unhandled_key_input shortcut_input gui_input input_event mouse_enter mouse_exit draw integrate_forces get set
            get_property_list validate_property property_can_revert property_get_revert to_string iter_init iter_next
            iter_get get_configuration_warning get_configuration_warnings get_minimum_size get_tooltip make_custom_tooltip
            has_point get_drag_data can_drop_data drop_data pressed toggled initialize finalize run setup_local_to_scene
            process_custom_fx render_callback process_modification enable_plugin disable_plugin handles edit clear
            make_visible has_main_screen get_plugin_name get_plugin_icon forward_canvas_gui_input forward_3d_gui_input
            forward_canvas_draw_over_viewport can_handle parse_begin parse_property parse_end update_property
            get_importer_name get_visible_name get_recognized_extensions get_save_extension get_resource_type
            get_preset_count get_preset_name get_import_options get_import_order get_option_visibility get_priority import
            post_import export_begin export_file export_end",
            name,
        )
    }) || lists("get_drag_data can_drop_data drop_data before before_each before_all before_test after after_each after_all after_test", name)
}

/// Whether it is a member that objects, nodes or the built-in types have, and so that no script adds.
pub fn is_common_member(name: &str) -> bool {
    lists(
        "connect disconnect is_connected emit_signal has_signal has_method call callv call_deferred set get set_deferred
        free queue_free duplicate get_class is_class get_script set_script get_meta set_meta has_meta bind unbind rpc rpc_id
        name owner add_child remove_child move_child get_child get_children get_child_count get_parent get_node
        get_node_or_null has_node find_child get_index get_path get_tree get_viewport is_inside_tree add_to_group
        is_in_group set_process set_physics_process create_tween queue_redraw visible modulate global_position
        global_transform",
        name,
    )
}

/// Whether no script can extend the type of this name.
pub fn is_value_type(name: &str) -> bool {
    ["Vector", "Packed", "Pool", "Rect2", "Transform"].iter().any(|start| name.starts_with(start))
        || lists(
            "bool int float String StringName NodePath Array Dictionary Callable Signal Color Basis Quaternion Quat Plane
            AABB Projection RID Image FileAccess DirAccess Tween",
            name,
        )
}

/// Whether the engine's nodes have a signal of this name. A script's own signal goes first.
pub fn is_common_signal(name: &str) -> bool {
    let endings =
        ["_entered", "_exited", "_selected", "_activated", "_clicked", "_input", "_requested"];
    let subjects =
        "body area body_shape area_shape mouse focus screen tree item tab file files dir index multi cell meta
        button gui window close";
    endings.iter().any(|ending| name.strip_suffix(ending).is_some_and(|subject| lists(subjects, subject)))
        || lists(
            "pressed released toggled button_down button_up timeout ready draw resized finished confirmed canceled
            custom_action about_to_popup about_to_show popup_hide id_pressed index_pressed value_changed text_changed
            text_submitted text_entered color_changed tab_changed frame_changed visibility_changed animation_started
            animation_finished animation_looped tween_completed tween_all_completed request_completed input_event
            tree_exiting drag_started drag_ended dragged item_edited",
            name,
        )
}

/// Whether the members of a value type may hand out objects.
pub fn holds_objects(name: &str) -> bool {
    lists("Array Dictionary Callable Signal FileAccess PackedScene", name)
}
