Machine>::report 2.26
 / 0
Symbol<W>::has_type_of 0.02
 / 81
Symbol<W>::type_tag 0.04
 / 38 15 - 0
action::calculate 0.12
 / 100 18 100 - - - - - - -
 /as_integer/then_some 0
 /integer/then_some 0
action::carry_out 2.63
 / 62 0 24 50
 /act 43 95 0 95 0 100 - 0 0 81 29 95 61
 /act/as_identifier 92
 /act/as_identifier/then 100
 /act/bear/hold/as_identifier 100
 /act/bear/hold/as_identifier/then 100
 /act/evaluate 100
 /act/evaluate_at/evaluate 59 0
 /act/prefer 45 0 - - 45 96
 /act/prefer/hold/as_identifier 0
 /act/prefer/hold/as_identifier/then 100
 /act/prefer/hold_derivation 89
 /act/prefer/ne/eq 0
 /act/prefer/new_preference 36 0 64
 /act/prefer/new_preference/allocate_unset/take_cell 7
 /act/prefer/new_preference/new_element 6
 /act/referent_of 9
 /evaluate 98
action::evaluate_call 0.12
 /evaluate_at/evaluate 100 100
action::evaluate_variable 9.43
 / 1 28
 /look_back 47
action::fire 2.55
 / 89 66 89
action::made_for 2.76
 / 70
action::perform 0.41
 / 100 81 88 100 - -
agenda::mark_fired 2.63
 /take 69
agenda::retract_instantiations 2.63
 / 2 2 3
 /contains/contains 1
 /next 49 56
 /take 93
backtrace::backtrace 0.07
 / 96 0
 /first/filter 16
 /next 50
backtrace::end_trace 0.15
 /pop/first/filter 30
backtrace::find_grounds 0.07
 / 90 31 86 69 87 23 0 7 95 79
 /first/filter 23
 /next 27
 /reach_selection 100 -
backtrace::is_about_grounds 0.01
 / 0 0
 /any/try_fold/next/{{closure}}/next 0
 /any/try_fold/{{closure}}/{{closure}} 100
 /any/try_fold/{{closure}}/{{closure}}/any/try_fold/next 50
 /any/try_fold/{{closure}}/{{closure}}/any/try_fold/{{closure}} 33
backtrace::merge_grounds 0.01
 / 0 - 100
 /next 9 9 25
backtrace::reach 0.51
 / 72
build::add_nested_condition 0.46
 / 100 3 0 0 23 12
 /equip 0
 /equip/set_pattern 42 100
 /find_child/find/try_fold/next/{{closure}}/next 77
 /find_child/find/try_fold/{{closure}} 63
 /find_child/find/try_fold/{{closure}}/{{closure}} 100 44
 /find_memory 16
 /find_memory/find/try_fold/next/{{closure}}/next 87
 /find_memory/find/try_fold/{{closure}} 83
 /find_memory/find/try_fold/{{closure}}/{{closure}} 100 99
 /find_memory/find/try_fold/{{closure}}/{{closure}}/awaited 0
 /split/awaited 0
 /split/first/filter 50
 /split/hold/as_identifier 0
build::catch_up 0.49
 / 14 0 0 -
 /memory_of 29
 /next 77
build::new_node 0.49
 /awaited 78
 /hold/as_identifier 78
build::subscribe 0.42
build::tests_the_same 0.08
 / 0 73 73
clause::add_unique 1.35
 / 95
 /first/filter/{{closure}}/ne 28
clause::are_calls 2.81
 /from_operand 67 -
 /from_operand/then 0 -
clause::copy_calls 0.00
clause::copy_clause 1.13
 / 100 -
 /first_inside 81
clause::copy_clauses 0.55
 / 83
clause::copy_operands 1.13
 / 81
 /from_operand 34
 /from_operand/then 0
 /hold/as_identifier/then 100
 /next 21
clause::free_clause 2.80
 /from_operand 31
 /from_operand/then 0
 /next 25
 /release/as_identifier/then 100
 /release_derivation 82
clause::free_clauses 3.83
 /pop/first/filter 73
clause::new_clause 1.88
clause::same_clause 3.11
 / 100 - 91 46 100
 /first_inside 100
 /is_like 100 25
 /next 7
 /referent_of 100
clause::same_clauses 0.19
 / 99 0 0 100
clause::set_operand 10.00
 /hold/as_identifier 36
 /hold/as_identifier/then 100
 /release/as_identifier 12
 /release/as_identifier/then 100
consistency::check_decisions 1.74
 / 13 68
 /filter 2
 /next 2
 /stands 0 97 81 15 0 100 100
 /stands/selected 99
cycle::commit 4.34
 / 87 78 100
 /apply_preferences 88 80 60 4 2 0
 /apply_preferences/as_identifier 25
 /apply_preferences/as_identifier/then 100
 /apply_preferences/close_dependencies 92
 /apply_preferences/close_dependencies/next 47
 /apply_preferences/end_innate_support 100 100 100 100 -
 /apply_preferences/end_innate_support/next 25
 /apply_preferences/persist 100 94 0 - - -
 /apply_preferences/persist/next 49
 /apply_preferences/pop/first/filter 49
 /apply_preferences/release_derivation 90
 /apply_preferences/take 91
 /free_derivations/pop/first/filter 95
 /let_linger 58 47
 /let_linger/first/filter 81
 /pop/first/filter 99
 /settle_identifiers 41 100
 /settle_identifiers/find_level/as_identifier 39
 /settle_identifiers/find_level/as_identifier/then 100
 /settle_identifiers/find_level/next 59 29
 /settle_identifiers/find_level/pop/first/filter 54
 /settle_identifiers/forget_levels 46 43 69
 /settle_identifiers/forget_levels/as_identifier 38
 /settle_identifiers/forget_levels/as_identifier/then 100
 /settle_identifiers/forget_levels/filter 6
 /settle_identifiers/forget_levels/next 27 66
 /settle_identifiers/next 29 29
 /settle_identifiers/pop/first/filter 29
cycle::decide 0.85
 / 0 1 100
 /report_output 94 100 50 0
 /report_output/as_identifier 0
 /report_output/next 41
 /reset_chunk_limits/pop/first/filter 100
cycle::elaborate 1.70
 / - 40 100 0 100 2 33
 /advance 40 36 0 1 37 0 70 48 2
 /advance/eq 47
 /advance/then_some 55
 /has 100
 /next_work 51 51 5 100
 /next_work/classify 88 51 82 100
 /next_work/classify/is_only_an_operator 0
 /next_work/classify/is_only_an_operator/as_identifier 100
 /next_work/classify/is_only_an_operator/as_identifier/then 100
 /next_work/next 46
 /run_wave 50 100 49 99 98 99 1
 /run_wave/acts_on/any/try_fold/next/{{closure}}/next 33
 /run_wave/acts_on/any/try_fold/{{closure}} 100
 /run_wave/acts_on/any/try_fold/{{closure}}/{{closure}}/as_identifier 50
 /run_wave/acts_on/any/try_fold/{{closure}}/{{closure}}/as_identifier/then 100
 /run_wave/next 33
cycle::initialize 0.01
 /cut_below/min 0
dependency::depend_on 0.48
 / 52 44 21 0 86 100 100
 /add_dependency 87 29
 /level_of 0
 /next 62
dependency::doom_dependents 0.05
 / 82 0 0
 /cut_below/min 33
dependency::forget_dependency 0.05
 / 87 100
 /next 42
dependency::replace_dependency 0.41
 / 11
 /next/eq 48
 /next/next/spec_next 12
derivation::action_of 0.72
 /find/try_fold/next/{{closure}}/next 28
 /find/try_fold/{{closure}} 62
derivation::firing_state 0.65
derivation::is_earlier_local 1.24
 / 100 100
 /level_of 0
derivation::is_local 4.27
 / 38
derivation::let_go 1.27
 / 20
derivation::new_derivation 0.29
derivation::source_of 0.72
 / 27
derivation::support_of 1.61
 / 66 31
 /find/try_fold/next/{{closure}}/next 23
 /find/try_fold/{{closure}} 0
 /find/try_fold/{{closure}}/{{closure}} 4
element::attach 7.68
 /allocate_unset/take_cell 8
 /as_identifier 57
 /as_identifier/then 100
 /hold/as_identifier 0
 /link 31
element::clear 1.33
 /first/filter 76
element::delete_element 1.34
 /first/filter 90
element::detach 7.22
 /as_identifier 58
 /as_identifier/then 100
 /release/as_identifier 0
 /take 45
 /unlink 36
 /unlink/take 63
element::find_element 5.20
 / 39 53 88 0
 /as_identifier 67
 /as_identifier/then 100
 /find/try_fold/next/{{closure}}/next 33
 /find/try_fold/{{closure}} 98 1
 /find/try_fold/{{closure}}/{{closure}} 37 85
element::give 1.27
 /new_element 2
element::hide 4.45
 / 11 100 31 99
 /note_output_change 99
 /proposal_lost 65
 /proposal_lost/selected 25
 /proposal_lost/state_of 92
 /proposal_lost/state_of/then 2
 /unmatch_element 2
 /unmatch_element/first/filter 52
element::show 4.22
 /match_element 30
 /match_element/as_identifier 73
 /match_element/as_identifier/then 100
 /match_element/offer/first/filter 9 22 100
 /note_output_change 99
element::skip_to 6.47
 / 16 27
excise::disown 0.45
excise::prune 0.07
 / 87 100 15 0 - 85
 /awaited 85
 /first/filter 80
 /first_clause/as_identifier 53
 /first_clause/as_identifier/then 100
 /release/as_identifier 85
heap::allocate_cell 5.43
 /take_cell 12
heap::extend_heap 2.79
 / 0 50 100
identifier::allocate_identifier 1.42
 / 100
identifier::new_identifier 1.35
identifier::promote 3.93
 / 46 100
identifier::release_identifier 9.42
 / 27 51
 /as_identifier 98
 /as_identifier/then 100 98
identifier::unsettle 4.74
 / 65
identity::forget_identities 0.29
 /pop/first/filter 70
 /release/as_identifier 100
 /release/as_identifier/then 100
identity::handed_down 1.12
 / 20 21 38
 /as_identifier 66
 /as_identifier/then 100
identity::identity_for 0.22
 /find/try_fold/next/{{closure}}/next 27
 /find/try_fold/{{closure}} 46
identity::is_identity 8.71
 /as_identifier 62
 /as_identifier/then 100
 /is_some_and 64
identity::matched 7.15
 / 80
identity::remember 0.12
 /hold/as_identifier 100
 /hold/as_identifier/then 100
identity::representative 0.66
 / 54 74
identity::unify 0.04
 / 49 - 35 0
io::add_input 0.14
 / 31
io::remove_input 0.09
 / 0
join::gate 0.43
 / 11 57 62 100
 /next 50
join::is_free 0.61
 / 8 46
 /first/filter 28
 /is_none_or 63
join::join_from_left 13.35
 / 0 - 28 0 - 0 55
 /as_identifier 100
 /as_identifier/then 100
 /extend 3
 /first/filter/{{closure}}/ne 28
 /passes 41 28
 /passes/first_clause/as_identifier 38
 /passes/first_clause/as_identifier/then 100
join::passes_tests 3.23
 /all/try_fold/next/{{closure}}/next/eq 28
 /all/try_fold/{{closure}} 42 54 33 54
 /all/try_fold/{{closure}}/{{closure}}/holds 100 38 31 1 0
 /all/try_fold/{{closure}}/{{closure}}/holds/in_order/as_integer/then_some 0 0
 /all/try_fold/{{closure}}/{{closure}}/holds/in_order/order_by_words/cmp/cmp 49 29
join::propagate 4.42
 / 100 -
 /enter 0 3 78 83
 /enter/look_back 75
 /enter/next 25
 /first/filter 31
 /pop/first/filter 99
join::take_oldest 0.00
list::search_and_remove 1.36
 /search - 7
 /search/eq 62
node::condition_of 0.47
 / 0 3
 /awaited 0
note::derive 0.28
 / 16 4 67
 /note_negation 0 25
 /note_negation/is_local_negation - 100 7 0
 /note_negation/is_local_negation/as_identifier 100
 /note_negation/is_local_negation/as_identifier/then 100
 /note_negation/is_local_negation/awaited 0
 /note_negation/is_local_negation/eq 7
note::equate 0.49
 / 89 68 0
note::note 0.52
note::note_action 0.19
 /keep_action/any/try_fold/next 15
 /keep_action/any/try_fold/{{closure}} 83
 /keep_action/any/try_fold/{{closure}}/{{closure}} 0
 /pop/first/filter 98
note::note_condition 0.46
 / 0 80 57
 /pop/first/filter 93
note::note_element 1.44
 / 47 43 56 14 0 63 29
 /note_local 64 2 56 28 0
 /note_local/note_operator_test 100 100
note::note_ground 0.52
note::note_origin 0.56
 / 11
 /from_operand 41
 /from_operand/then 0
note::note_source 0.81
 / 35 48
 /min 100
note::tuck_sources 0.09
 /carrier_for 50 66
 /carrier_for/find/try_fold/next/{{closure}}/next 7
 /carrier_for/find/try_fold/{{closure}} 12
 /carrier_for/find/try_fold/{{closure}}/{{closure}} 8 46
 /first/filter 17
 /pop/first/filter 0
order::draft_chunk 0.01
 / 8 - 100 10 0 0 92 0
 /contains/contains 91
 /find/try_fold/try_fold/next/{{closure}}/next 50
 /find/try_fold/try_fold/{{closure}}/{{closure}}/{{closure}} 100
order::next_ground 0.09
 / 24 15 0 42
 /next/{{closure}}/next 14
 /precedes/find/try_fold/try_fold/next 5
 /precedes/find/try_fold/try_fold/{{closure}}/{{closure}} 56
 /rank 100 100 27 20 8 100 92 - -
 /rank/as_identifier 83
 /rank/as_identifier/then 100
 /rank/find/try_fold/next/{{closure}}/next 18
 /rank/find/try_fold/{{closure}} 17
pattern::first_test 0.52
 / 0 100
 /first_clause/as_identifier 7
 /first_clause/as_identifier/then 100
pattern::value_of 1.34
 / 0
 /first_clause/as_identifier 39
 /first_clause/as_identifier/then 100
phase::decide_phase 0.85
 / 94 6 0 33 100 100
 /install 100 93 90 100 0 -
 /install/choose/several_left/nth/advance_by/spec_advance_by/try_fold/next/{{closure}}/next 0
 /install/choose/several_left/nth/ok 100
 /install/report_names 50 0
 /install/report_names/as_identifier 100
 /install/report_names/as_identifier/then 100
 /reconsider 0 100
 /reconsider/preference_kinds/fold/next/{{closure}}/next 37
 /reconsider/selected 94
phase::list_candidates 0.06
 / 100 96 0 4 80 0 100
 /filter 0 30
 /next 27 33
phase::update_items 0.06
 / 100
preference::apply_rejects 0.78
 / 0 47
 /next 24
 /reject 1 1 0
 /reject/next 49
preference::discard 0.16
 / 97
preference::retract 3.28
 / 62 93 64
preference::weigh 6.55
 / 50 80 50 53 23 1 100 85
 /preference_kinds/fold/next/{{closure}}/next 67
 /proposals_changed/state_of 92
 /proposals_changed/state_of/then 0
procedure::any_is 0.42
 /any/try_fold/next/{{closure}}/next/eq 7
 /any/try_fold/{{closure}} 67 47
procedure::candidate_for 0.04
 /find/try_fold/next/{{closure}}/next 2
 /find/try_fold/{{closure}} 63
procedure::drop_candidates 0.91
 /pop/first/filter 48
procedure::gather_candidates 0.89
 / 37 0
 /allocate_unset/take_cell 4
 /preference_kinds/fold/next/{{closure}}/next 45
procedure::indifferent_to 0.10
 /any/try_fold/next/{{closure}}/next/eq 50
 /any/try_fold/{{closure}}/{{closure}} 0
procedure::keep 0.37
 / 13 72 53
 /first/filter 25
procedure::run_filters 0.89
 / 100 96 0 0 94 0 0 100
 /all_indifferent/all/try_fold/try_fold/next/{{closure}}/next 0
 /all_indifferent/all/try_fold/try_fold/{{closure}} 100 100
 /all_indifferent/all/try_fold/try_fold/{{closure}}/{{closure}}/{{closure}}/all/try_fold/next/{{closure}}/next 0
 /all_indifferent/all/try_fold/try_fold/{{closure}}/{{closure}}/{{closure}}/all/try_fold/{{closure}} 100
 /all_indifferent/all/try_fold/try_fold/{{closure}}/{{closure}}/{{closure}}/all/try_fold/{{closure}}/{{closure}} 50 100
 /mark_beaten 36 0 0
 /mark_beaten/next 48 39
 /note_choices 100 100 100 100 100
 /several_left/nth/advance_by/spec_advance_by/try_fold/next/{{closure}}/next 0 0 0 0
 /several_left/nth/ok 68 69 94 94 100
result::add_result 0.07
 / 55 0 88
 /set_source/hold_derivation 0
 /unwrap_or 54
result::collect_results 0.29
 / 15
 /filter 89
 /first/filter 80
 /next 29 80
result::drop_results 0.00
result::end_chunk 0.01
result::fire_again 0.07
 / 94 94
 /note_grounds 100 0
 /note_grounds/element_of 21 0
 /note_grounds/pop/first/filter 7
result::justify_results 0.07
 / 0 49 0 - 0 90 90 0
 /draft_justification 0
 /draft_justification/next 17
 /is_within_limits 0 -
 /is_within_limits/firing_rule 0
 /is_within_limits/next/{{closure}}/next 100
 /may_learn 100 90 100 100
 /work_of_results 90 96
 /work_of_results/hide_operator 46
 /work_of_results/next/{{closure}}/next 15
 /work_of_results/note_tested 2 65 0 57 0 25
 /work_of_results/or_at 0
result::matched_triple 0.44
result::return_object 0.15
 /as_identifier 48
 /as_identifier/then 100
 /filter/{{closure}} 100
result::return_results 0.28
 / 19 68 69 69 74
 /add_dependencies 87 77 77 100 0 17 25
 /add_dependencies/depend_on_older_values 92 0
 /add_dependencies/filter 95
 /add_dependencies/first/filter 41
 /add_dependencies/match_of 0 0
 /add_dependencies/next 46
 /release_derivation 0
 /summarize 100
rewrite::rewrite 0.93
 / 0 0 - 27 0
 /first/filter 96
 /from_operand 16
 /from_operand/then 0
 /is_lost 0 -
 /next 25
rewrite::rewrite_all 0.04
 /next 18
rewrite::rewrite_operand 2.85
 / 72 6 60 0 0 33 100 5 5 100
 /identify 1 16 69 9 100 39 0
 /identify/as_identifier 92
 /identify/as_identifier/then 100
 /identify/awaited 0
 /identify/is_some_and/{{closure}} 53
rule::add_rule 0.07
 / 90 - 90 - - 90 100
 /claim_instantiation 0 0
 /claim_instantiation/all/try_fold/next/{{closure}}/next 15
 /claim_instantiation/all/try_fold/{{closure}}/{{closure}} 96
 /claim_instantiation/all/try_fold/{{closure}}/{{closure}}/all/try_fold/next 50
 /claim_instantiation/all/try_fold/{{closure}}/{{closure}}/all/try_fold/{{closure}} 100
 /claim_instantiation/classify_beside 100
 /claim_instantiation/filter 64
 /claim_instantiation/next 0 22
 /find_production/find/try_fold/next/{{closure}}/next 100
 /pop/first/filter 14
selection::forget_selection 0.91
 /release_derivation 100
selection::note_preferences 0.00
selection::note_reason 0.09
selection::note_selection 0.00
singleton::unify_singleton 0.08
 / 0
 /find/try_fold/next/{{closure}}/next 14
 /find/try_fold/{{closure}}/{{closure}} 99
 /find/try_fold/{{closure}}/{{closure}}/all/try_fold/next 10
 /find/try_fold/{{closure}}/{{closure}}/all/try_fold/{{closure}} 18
 /is_singleton 0
 /is_singleton/find/try_fold/next/{{closure}}/next 100
stack::overturn 0.81
 / 5
 /cut_below/min 100
stack::push_state 0.07
 / 0 19 68
 /attribute 0
 /describe 100 0 66 100 100
 /furnish/next 100
 /name 68
stack::remove_states_below 0.83
 / 6 49 2 0
 /pop/first/filter 56
stack::state_at 1.21
 / 35
successor::offer_from 4.73
 / 61
 /first/filter 32
 /join_from_right 63 67 5 19
 /join_from_right/memory_of 36
 /join_from_right/next 56
 /join_from_right/passes 63 22
 /join_from_right/passes/first_clause/as_identifier 86
 /join_from_right/passes/first_clause/as_identifier/then 100
successor::successors_with 0.81
 / 0
 /bucket_of_joins/plus/wrapping_add 66
support::classify_match 0.53
 / 14 40 0 19 5 65
 /note_tested 4 40 1 49 1 18
support::target 0.19
 / 17
support::work_of 0.39
 / 68 39 0 - - 3
 /next/{{closure}}/next 35
token::count_blocker 0.06
 / 24 43 36
token::delete_tokens 3.98
 / 1 23 0 34
 /pop/first/filter 60
 /take 51 82
 /then 1
 /unmatch 4
 /withdraw/remove_quickly/search 64 0
token::dequeue 0.05
 / 70
token::emit 11.85
 /next 49
 /queue_token 77 98 0
token::new_token 12.53
 / 2
 /allocate_unset/take_cell 9
token::queue_in_conjunction 0.06
 / 27 62
token::requeue 0.28
 / 22 100
 /withdraw/remove_quickly/search 61 21
token::resolve 8.97
 / 74
 /look_up 51
 /look_up/look_back 48
variable::is_unbound 1.26
 /as_identifier 73
 /as_identifier/then 100
 /is_some_and 62
variable::mention 1.35
 / 82
variable::set_variable 1.04
 /as_identifier 53
 /as_identifier/then 100
variable::stand_in 2.45
 / 43 0
 /as_identifier 47
 /as_identifier/then 100
 /filter 69
variable::variablize 0.46
 / 97
variable::variablize_field 0.90
 / 1 8 0
 /as_identifier 27
 /as_identifier/then 100
